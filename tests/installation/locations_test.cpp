#include "installation/locations.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include <gtest/gtest.h>

#include "installation/local_socket.hpp"

namespace quoin::installation {
namespace {

namespace fs = std::filesystem;

class Locations : public testing::Test {
protected:
    Locations() {
        std::string name = fs::temp_directory_path() / "quoin-XXXXXX";
        root = mkdtemp(name.data());
    }
    ~Locations() override { fs::remove_all(root); }

    fs::path root;
};

TEST(DataRoot, FollowsTheEnvironmentInOrder) {
    setenv("HOME", "/home/a", 1);
    setenv("XDG_DATA_HOME", "relative", 1);
    setenv("QUOIN_DATA", "", 1);
    EXPECT_EQ(data_root().value(), "/home/a/.local/share/quoin");
    setenv("XDG_DATA_HOME", "/shared", 1);
    EXPECT_EQ(data_root().value(), "/shared/quoin");
    setenv("QUOIN_DATA", "here", 1);
    EXPECT_EQ(data_root().value(), fs::current_path() / "here");
}

TEST_F(Locations, EveryLegalNameHasAPrivateFolderOfItsOwn) {
    std::vector<QueueManagerName> names;
    for (const char* name : {"%2F", ".", "..", "../up", "/", "QM1", "qm1"}) {
        names.emplace_back(name);
        const fs::path folder = create_folder(root, names.back()).value();
        EXPECT_EQ(fs::canonical(folder).parent_path(), fs::canonical(root / "qmgrs"));
        EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
    }
    fs::create_directory(root / "qmgrs/QM1.copy");
    EXPECT_EQ(queue_managers(root), names);
}

TEST_F(Locations, TheDefaultIsTheChosenOneOrTheOnlyOne) {
    const QueueManagerName first{"A"};
    const QueueManagerName second{"B"};
    EXPECT_FALSE(default_queue_manager(root));
    create_folder(root, first).value();
    ASSERT_TRUE(choose_default(root, second));
    EXPECT_EQ(default_queue_manager(root), first);
    create_folder(root, second).value();
    EXPECT_EQ(default_queue_manager(root), second);
    std::ofstream{root / "default"} << "\xEF\xBB\xBF" << "A\r\n";
    EXPECT_EQ(default_queue_manager(root), first);
    ASSERT_TRUE(choose_default(root, std::nullopt));
    EXPECT_FALSE(default_queue_manager(root));
}

TEST_F(Locations, TheSocketWorksUnderAPathTooLongForItsAddress) {
    const fs::path folder =
        create_folder(root / std::string(200, 'x'), QueueManagerName{"A"}).value();
    EXPECT_EQ(connect_locally(folder).error(), std::errc::no_such_file_or_directory);
    close(listen_locally(folder).value());
    EXPECT_EQ(connect_locally(folder).error(), std::errc::connection_refused);
    const int listener = listen_locally(folder).value();
    EXPECT_TRUE(fs::is_socket(socket_path(folder)));
    close(connect_locally(folder).value());
    close(listener);
}

}  // namespace
}  // namespace quoin::installation
