#include "login/checker.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "login/pam.hpp"

namespace quoin::login {
namespace {

using security::Method;

Result<void> check_in(const Result<Users>& users, const security::Credentials& credentials) {
    if (!users) {
        return fail("the users file cannot be used: " + users.error().message);
    }
    if (users->has_password(credentials.user, credentials.password)) {
        return {};
    }
    return fail(users->has(credentials.user)
                    ? "the password is wrong; to set another: quoin user password NAME"
                    : "the users file has no such user; to add one: quoin user add NAME");
}

}  // namespace

Checker::Ticket Checker::check(Question question, Callback<Answer> done) {
    const Ticket ticket{++issued_};
    pending_.emplace(ticket, Pending{std::move(question), std::move(done)});
    read_for_newcomers();
    return ticket;
}

void Checker::cancel(Ticket ticket) {
    if (const auto gone = pending_.extract(ticket)) {
        leave_line(ticket, gone.mapped().question.host);
    }
}

/// The file is read after each question has come, so a user who was removed is never let in.
void Checker::read_for_newcomers() {
    if (is_reading_ || pending_.upper_bound(sorted_) == pending_.end()) {
        return;
    }
    is_reading_ = true;
    const auto file = std::make_shared<Snapshot>(file_);
    runtime_.offload(
        Lane::users, [this, file] { *file = read_users(*file); },
        [this, file, last = Ticket{issued_}] {
            file_ = *file;
            sort_newcomers(last);
            is_reading_ = false;
            read_for_newcomers();
            serve_lines();
        });
}

Checker::Snapshot Checker::read_users(Snapshot previous) {
    Result<std::string> text = sources_.read_users();
    if (text && previous && previous->users && *text == previous->text) {
        return previous;
    }
    Result<Users> users = text.and_then(Users::parse);
    return std::make_shared<UsersFile>(UsersFile{std::move(text).value_or(""), std::move(users)});
}

void Checker::sort_newcomers(Ticket last) {
    for (auto next = pending_.upper_bound(sorted_); next != pending_.end() && next->first <= last;
         next = pending_.upper_bound(sorted_)) {
        sorted_ = next->first;
        if (const Question& question = next->second.question;
            !answer_if_recent(sorted_, question)) {
            join_line(sorted_, question.host);
        }
    }
}

void Checker::join_line(Ticket ticket, const std::string& host) {
    lines_[host].push_back(ticket);
    if (++waiting_ > most_waiting) {
        const auto longest = std::ranges::max_element(
            lines_, {}, [](const auto& line) { return line.second.size(); });
        answer(longest->second.back(),
               {Finding::too_busy, fmt::format("the limit is {}", most_waiting)});
    }
}

void Checker::leave_line(Ticket ticket, const std::string& host) {
    if (const auto line = lines_.find(host); line != lines_.end()) {
        waiting_ -= std::erase(line->second, ticket);
        if (line->second.empty()) {
            lines_.erase(line);
        }
    }
}

void Checker::serve_lines() {
    while (!is_checking_ && !lines_.empty()) {
        const Ticket ticket = next_in_turn();
        // The first of a pool may have been checked while the others waited.
        if (const Question& question = pending_.at(ticket).question;
            !answer_if_recent(ticket, question)) {
            start_check(ticket, question);
        }
    }
}

Checker::Ticket Checker::next_in_turn() {
    const auto later = lines_.upper_bound(last_served_);
    const auto& [host, line] = later == lines_.end() ? *lines_.begin() : *later;
    const Ticket ticket = line.front();
    last_served_ = host;
    leave_line(ticket, last_served_);
    return ticket;
}

void Checker::start_check(Ticket ticket, const Question& question) {
    struct Check {
        Question question;
        Snapshot file;
        Result<std::string> user = fail("it was not checked");
    };
    const auto check = std::make_shared<Check>(Check{question, file_});
    is_checking_ = true;
    runtime_.offload(
        Lane::passwords, [this, check] { check->user = check_now(check->question, *check->file); },
        [this, check, ticket] {
            const auto& [asked, file, user] = *check;
            if (user) {
                const auto memory =
                    asked.method == Method::users_file ? users_file_memory : pam_memory;
                recent_.remember(asked, basis_of(asked, *file), *user,
                                 runtime_.steady_time() + memory);
            }
            answer(ticket, user ? Answer{.finding = Finding::right, .user = *user}
                                : Answer{Finding::wrong, user.error().message});
            is_checking_ = false;
            serve_lines();
        });
}

Result<std::string> Checker::check_now(const Question& question, const UsersFile& file) const {
    const security::Credentials& credentials = question.credentials;
    if (question.method == Method::ldap) {
        return check_with_directory(*question.directory, sources_.directory, credentials);
    }
    const Result<void> checked =
        question.method == Method::pam
            ? check_with_pam(credentials, question.host, sources_.pam_folder)
            : check_in(file.users, credentials);
    return checked.map([&] { return credentials.user; });
}

std::string_view Checker::basis_of(const Question& question, const UsersFile& file) {
    if (question.method != Method::users_file) {
        return question.method == Method::pam ? "PAM" : "LDAP";
    }
    return file.users ? file.users->hash_of(question.credentials.user) : "";
}

bool Checker::answer_if_recent(Ticket ticket, const Question& question) {
    const auto user = recent_.recall(question, basis_of(question, *file_), runtime_.steady_time());
    if (user) {
        answer(ticket, {.finding = Finding::right, .user = *user});
    }
    return user.has_value();
}

void Checker::answer(Ticket ticket, Answer answer) {
    if (auto answered = pending_.extract(ticket)) {
        leave_line(ticket, answered.mapped().question.host);
        answered.mapped().done(std::move(answer));
    }
}

}  // namespace quoin::login
