// Inputs and outputs under stress: pipes, locks, full disks, other users and signals.
#ifndef _WIN32

#include <csignal>
#include <cstdio>
#include <functional>
#include <thread>

#include <sys/resource.h>
#include <sys/wait.h>

#include <covkit/io/detail/input_stream.hpp>
#include <covkit/io/detail/interrupts.hpp>

#include "support/checks.hpp"

namespace io_stress_test {

using namespace covkit;
using namespace testing;
namespace fs = std::filesystem;
using names = std::vector<std::string>;

constexpr uid_t nobody = 65534;

content_writer text(std::string content) {
  return [content = std::move(content)](output_ref out) { return out.write(content); };
}

names files_in(const std::string& folder) {
  return must(detail::find_files(folder, [](std::string_view) { return true; }));
}

/// The wait status of a child process that runs `body`: 0 if that returned true.
int in_child(const std::function<bool()>& body) {
  std::fflush(nullptr);  // Under TSan _exit() flushes too, and a child may have made a pipe its output.
  const pid_t child = fork();
  if (child == 0) _exit(body() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

bool drop_privileges() { return geteuid() != 0 || (setgid(nobody) == 0 && setuid(nobody) == 0); }

bool set_limit(decltype(RLIMIT_FSIZE) resource, rlim_t most) {
  const rlimit limit{most, most};
  return setrlimit(resource, &limit) == 0;
}

TEST_CASE("streams: a non-blocking pipe is waited for at both ends, and a first block is not lost") {
  std::string content;
  for (int i = 0; i < 100'000; ++i) content += std::to_string(i);
  CHECK(in_child([&] {
          int ends[2];
          if (pipe(ends) != 0) return false;
          for (const int end : {0, 1}) {
            fcntl(ends[end], F_SETFL, O_NONBLOCK);
            dup2(ends[end], end);
            close(ends[end]);
          }
          if (fork() == 0) _exit(write_file("-", text(content)) ? 0 : 1);
          close(STDOUT_FILENO);
          detail::input_stream stream = must(detail::input_stream::open("-"));
          std::string head(70'000, ' ');
          if (must(stream.read(head)) != head.size() || stream.regular_size()) return false;
          const input_file file = must(stream.whole(read_mode::map, head));
          return file.bytes() == content;
        }) == 0);
}

TEST_CASE("streams: an output never takes the number of a closed standard stream") {
  const scratch_folder folder;
  CHECK(in_child([&] {
          for (const int stream : {0, 1, 2}) close(stream);
          output_file file = must(output_file::create(folder / "out"));
          for (const int stream : {0, 1, 2}) {
            if (write(stream, "noise", 5) >= 0) return false;
          }
          return !output_file::create("-") && file.write("clean") && file.commit();
        }) == 0);
  CHECK(read_file(folder / "out") == "clean");
}

#ifdef __linux__
TEST_CASE("input: a file that reports no size is read whole") {
  CHECK(read_file("/proc/self/status").starts_with("Name:"));
}
#endif

TEST_CASE("input: a locked read waits for the program that is writing the file") {
  const scratch_folder folder;
  const std::string path = folder.write("a.gcda", "");
  int ready[2];
  REQUIRE(pipe(ready) == 0);
  const pid_t writer = fork();
  if (writer == 0) {
    const int file = open(path.c_str(), O_WRONLY);
    const bool begun = lockf(file, F_LOCK, 0) == 0 && write(file, "half", 4) == 4 && write(ready[1], "!", 1) == 1;
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    _exit(begun && write(file, " and half", 9) == 9 ? 0 : 1);
  }
  close(ready[1]);
  char mark = 0;
  CHECK(read(ready[0], &mark, 1) == 1);
  const input_file file = must(input_file::open(path, read_mode::locked));
  CHECK(file.bytes() == "half and half");
  waitpid(writer, nullptr, 0);
  close(ready[0]);
}

TEST_CASE("folders: a walk passes over pipes, and can go on after a folder that cannot be listed") {
  const scratch_folder folder;
  const std::string file = folder.write("file", "");
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  fs::create_symlink("pipe", folder / "to-pipe");
  fs::create_symlink("file", folder / "to-file");
  fs::create_directory(folder / "closed");
  fs::permissions(folder / "closed", fs::perms::none);
  CHECK(in_child([&] {
          const auto all = [](std::string_view) { return true; };
          names unlisted;
          const auto note = [&](const error& failure) { unlisted.push_back(failure.where.file); };
          return drop_privileges() && !detail::find_files(folder.path(), all) &&
                 must(detail::find_files(folder.path(), all, {.on_unlisted = note})) ==
                     names{file, folder / "to-file"} &&
                 unlisted == names{folder / "closed"};
        }) == 0);
  fs::permissions(folder / "closed", fs::perms::owner_all);
}

TEST_CASE("output: a read-only file is refused, and one in a read-only folder is written once it is complete") {
  const scratch_folder folder;
  const std::string fixed = folder.write("open/fixed", "old");
  const std::string inner = folder.write("closed/inner", "old and long");
  chmod((folder / "open").c_str(), 0777);
  chmod(fixed.c_str(), 0444);
  chmod(inner.c_str(), 0666);
  chmod((folder / "closed").c_str(), 0555);
  CHECK(in_child([&] {
          if (!drop_privileges() || write_file(fixed, text("new"))) return false;
          output_file file = must(output_file::create(inner));
          return file.write("new") && read_file(inner) == "old and long" && file.commit();
        }) == 0);
  chmod((folder / "closed").c_str(), 0755);
  CHECK(read_file(fixed) == "old");
  CHECK(read_file(inner) == "new");
}

TEST_CASE("output: a replaced file keeps its owner, whoever writes it") {
  if (geteuid() != 0) return;  // Only root can give a file away.
  const scratch_folder folder;
  const std::string path = folder.write("out", "old");
  REQUIRE(chown(path.c_str(), 1234, 4321) == 0);
  chmod(path.c_str(), 0646);
  chmod(folder.path().c_str(), 0777);
  folder.write("out", "by root");
  CHECK(in_child([&] { return drop_privileges() && write_file(path, text("by nobody")); }) == 0);
  struct stat status = {};
  stat(path.c_str(), &status);
  CHECK((status.st_uid == 1234 && status.st_gid == 4321 && (status.st_mode & 0777) == 0646));
  CHECK(read_file(path) == "by nobody");
  CHECK(files_in(folder.path()) == names{path});
}

TEST_CASE("output group: many files need few descriptors") {
  const scratch_folder folder;
  folder.write("sub/150", "old");
  const int status = in_child([&] {
    output_group group;
    if (!set_limit(RLIMIT_NOFILE, 64)) return false;
    for (int i = 0; i < 200; ++i)
      must(group.add_below(folder.path(), detail::concat("sub/", i), text(std::to_string(i))));
    return read_file(folder / "sub/150") == "old" && group.commit();
  });
  CHECK(status == 0);
  const names found = files_in(folder.path());
  CHECK(found.size() == 200);
  for (const std::string& path : found) CHECK(read_file(path) == detail::base_name(path));
}

TEST_CASE("output group: a failure at any stage leaves every file as it was") {
  const scratch_folder folder;
  const std::string kept = folder.write("kept", "old");
  const auto add_two = [&](output_group& group) {
    must(group.add(kept, text("new")));
    must(group.add_below(folder.path(), "made/fresh", text("new")));
  };
  CHECK(in_child([&] {
          std::signal(SIGXFSZ, SIG_IGN);
          output_group group;
          add_two(group);
          return set_limit(RLIMIT_FSIZE, 4) && !group.add(folder / "large", text("too large")) && !group.commit();
        }) == 0);
  {
    output_group group;
    add_two(group);
    must(group.add(folder / "taken", text("new")));
    fs::create_directory(folder / "taken");  // The last rename fails, after the others have succeeded.
    check_fails(group.commit(), error_code::io, "taken: cannot write");
  }
  CHECK(read_file(kept) == "old");
  CHECK(files_in(folder.path()) == names{kept});
  CHECK(!fs::exists(folder / "made"));
}

TEST_CASE("output group: a signal before the commit leaves nothing, and one during a hold waits for its end") {
  const scratch_folder folder;
  const int status = in_child([&] {
    std::signal(SIGTERM, SIG_DFL);
    output_group group;
    for (int i = 0; i < 20; ++i) must(group.add(folder / std::to_string(i), text("new")));
    const detail::interrupt_hold hold;
    raise(SIGTERM);
    if (hold.interrupted()) folder.write("noticed", "");
    return true;
  });
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM));
  CHECK(files_in(folder.path()) == names{folder / "noticed"});
}

TEST_CASE("output below a folder: no link inside it is followed, and no name leaves it") {
  const scratch_folder folder;
  const std::string precious = folder.write("home/notes", "precious");
  fs::create_directory(folder / "real");
  fs::create_directory_symlink("real", folder / "out");  // The user named this one.
  fs::create_symlink("../home/notes", folder / "out/page");
  fs::create_directory_symlink("../home", folder / "out/sub");
  REQUIRE(mkfifo((folder / "out/pipe").c_str(), 0600) == 0);
  for (const char* name : {"page", "pipe", "a/b/c"}) {
    must(write_file_below(folder / "out", name, text("new")));
    CHECK(read_file(folder / "real/" + name) == "new");
  }
  check_fails(write_file_below(folder / "out", "sub/notes", text("new")), error_code::io,
              "sub: cannot write through a link");
  for (const std::string& name : names{"../home/notes", "a/../../home/notes", precious, ""}) {
    check_fails(write_file_below(folder / "out", name, text("new")), error_code::argument, "no file inside");
  }
  CHECK(read_file(precious) == "precious");
}

}  // namespace io_stress_test

#endif
