#include "server/io/threads.hpp"

#include <pthread.h>

#include <algorithm>
#include <string>
#include <system_error>

namespace quoin::server::io {

Threads::~Threads() {
    for (Thread& each : threads_) {
        each.loop->post([loop = each.loop.get()] { loop->stop(); });
        each.thread.join();
    }
}

Thread* Threads::choose() {
    const auto least = std::ranges::min_element(threads_, {}, &Thread::sockets);
    Thread* const found = least == threads_.end() ? nullptr : &*least;
    if (threads_.size() == count_ || (found != nullptr && found->sockets == 0)) {
        return found;
    }
    Thread* const started = start_another();
    if (started == nullptr) {
        count_ = threads_.size();
    }
    return started != nullptr ? started : found;
}

Thread* Threads::start_another() {
    Result<std::unique_ptr<net::EventLoop>> loop = net::EventLoop::create();
    if (!loop) {
        return nullptr;
    }
    std::thread thread;
    try {
        thread = std::thread{[own = loop->get()] { own->run(); }};
    } catch (const std::system_error&) {
        return nullptr;
    }
    const std::string name = "sockets-" + std::to_string(threads_.size() + 1);
    pthread_setname_np(thread.native_handle(), name.c_str());
    return &threads_.emplace_back(Thread{.loop = std::move(*loop), .thread = std::move(thread)});
}

}  // namespace quoin::server::io
