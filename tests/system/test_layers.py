"""The lint's check of layers finds what it is meant to find."""

import pytest

from scripts.lint import layers

CLEAN = {
    "layers.txt": "base -\nstore - base\nengine pure store\nnet - base\n",
    "base/CMakeLists.txt": "quoin_library(base)",
    "store/CMakeLists.txt": "quoin_library(store USES base LINKS isal::isal)",
    "net/CMakeLists.txt": "quoin_library(net USES base)",
    "engine/CMakeLists.txt": "quoin_library(engine\n    USES store spec)",
    "engine/queue.cpp": '#include <chrono>\n#include "base/bytes.hpp" // no steady_clock::now()',
}


def faults(source, changes):
    for name, text in (CLEAN | changes).items():
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(text)
    return [fault for folder in source.glob("*/") for fault in layers.faults(folder)]


def test_a_folder_may_include_what_its_uses_reach(tmp_path):
    assert faults(tmp_path, {}) == []


@pytest.mark.parametrize(
    ("file", "text", "complaint"),
    [
        ("store/log.cpp", '#include "engine/queue.hpp"', "includes engine/queue.hpp"),
        ("store/log.cpp", '#include "../engine/queue.hpp"', "from src/"),
        ("store/log.cpp", "#include <boost/asio/post.hpp>", "only src/net"),
        ("net/CMakeLists.txt", "quoin_library(net USES store)", "does not let it use store"),
        ("net/CMakeLists.txt", "target_link_libraries(x quoin_store)", "does not let it use store"),
        ("engine/get.cpp", "#include <thread>", "uses thread"),
        ("engine/get.cpp", "#include <sys/socket.h>", "uses sys/socket.h"),
        ("engine/get.cpp", "auto now = std::chrono::steady_clock::now();", "steady_clock::now"),
        ("stray/file.cpp", "", "no row"),
    ],
)
def test_a_fault_is_named(tmp_path, file, text, complaint):
    [fault] = faults(tmp_path, {file: text})
    assert complaint in fault
