// round_trip QUEUE_MANAGER QUEUE NAME...: sends a request for each name, then plays the server that
// answers them, and then prints the replies.
#include <iostream>

#include <quoin/messaging.hpp>

namespace kit = quoin::kit;
using namespace std::chrono_literals;

static void serve(const kit::Connection& connection, const std::string& queue) {
    const kit::Queue requests{connection, queue, MQOO_INPUT_SHARED};
    for (;;) {
        // If anything throws, the request goes back to its queue and no reply is sent.
        kit::UnitOfWork work{connection};
        const std::optional<kit::Message> request = requests.get();
        if (!request) {
            return;
        }
        connection.reply(*request, {"Hello, " + request->body});
        work.commit();
    }
}

int main(int argc, char** argv) {
    if (argc < 4) {
        std::cerr << "usage: round_trip QUEUE_MANAGER QUEUE NAME...\n";
        return 2;
    }
    try {
        const kit::Connection connection{argv[1]};
        const kit::Requester requester{connection, argv[2]};
        std::vector<kit::MessageId> sent;
        for (int index = 3; index < argc; ++index) {
            sent.push_back(requester.send({argv[index]}));
        }
        serve(connection, argv[2]);
        for (const kit::MessageId& request : sent) {
            const std::optional<kit::Message> reply = requester.receive(request, 5s);
            std::cout << (reply ? reply->body : "No reply") << '\n';
        }
    } catch (const kit::Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
