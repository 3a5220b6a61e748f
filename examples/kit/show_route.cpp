// show_route FILE: says which queues a configuration file names.
#include <iostream>

#include <quoin/config.hpp>

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: show_route FILE\n";
        return 2;
    }
    try {
        const quoin::kit::Config config = quoin::kit::read_config_file(argv[1]);
        std::cout << config.input_qname() << " -> " << config.output_qname() << ", errors to "
                  << config.error_qname() << '\n';
    } catch (const quoin::kit::ConfigError& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
