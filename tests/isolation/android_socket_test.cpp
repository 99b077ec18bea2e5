#include <csignal>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "tests/isolation/subject_rig.h"
#include "tests/support/proc.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

constexpr std::string_view kAndroidSettings = R"("android_socket": "android", "allow": [{"users": 1900001}])";

// Each request is the shape of its reply and its arguments. The script is an argument, since not every account can
// read the repository.
Arguments ask_at(const std::string& socket, const std::vector<Arguments>& requests,
                 const std::optional<Account>& account = {}) {
  Command client{
      .argv = {"/usr/bin/python3", "-c", read_file(source_file("tests/isolation/android_client.py")), socket},
      .cwd = "/",
      .account = account};
  for (const Arguments& request : requests) client.input += join(request, "\t") + '\n';
  return split(trim(output_of(client)), '\n');
}

Arguments ask_android(const SubjectRig& rig, const std::vector<Arguments>& requests,
                      const std::optional<Account>& account = {}) {
  return ask_at(rig.files / "android", requests, account);
}

TEST_CASE("Android's queries are answered on one connection") {
  const SubjectRig rig(kAndroidSettings);
  const Arguments replies = ask_android(rig, {{"text", "--query-abi-list"},
                                              {"text", "--get-pid"},
                                              {"integer", "--preload-default"},
                                              {"integer", "--boot-completed"},
                                              {"integer", "--set-api-denylist-exemptions", "La;"},
                                              {"integer", "--usap-pool-enabled=false"}});
  CHECK(std::set<std::string>{"x86_64", "arm64-v8a", "armeabi-v7a"}.contains(replies.at(0)));
  CHECK(Arguments(replies.begin() + 1, replies.end()) == Arguments{concat(rig.daemon.pid()), "1", "0", "0", "0"});
  CHECK(rig.status().spares.empty());
  ask_android(rig, {{"integer", "--usap-pool-enabled=true"}});
  CHECK_NOTHROW(rig.settle());
}

TEST_CASE("an Android spawn starts a detached app, and a bad one fails alone") {
  const SubjectRig rig(kAndroidSettings);
  const std::string file = rig.files / "ran";
  const Arguments replies =
      ask_android(rig, {{"spawn", "--runtime-args", "--typo", "Subject", "append", file, "unknown option"},
                        {"spawn", "--runtime-args", "--rlimit=7,-1,-1", "Subject", "append", file, "failed step"},
                        {"spawn", "--runtime-args", "--seinfo=default", "Subject", "append", file, "good"}});
  CHECK(replies.at(0) == "-1 0");
  CHECK(replies.at(1) == "-1 0");
  CHECK(std::stoi(replies.at(2)) > 0);
  rig.settle();
  CHECK(read_file(file) == "good\n");
  CHECK_THAT(rig.daemon.log(), contains("--typo: unknown option") && contains("ignoring Android's --seinfo=default"));

  for (const std::string& bytes : Arguments{"many\n", "1\n" + std::string(40'000, 'a')}) {
    const UniqueFd socket = try_connect_unix(rig.files / "android");
    ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    char reply = 0;
    CHECK(::recv(socket.get(), &reply, 1, 0) <= 0);
  }
  CHECK(ask_android(rig, {{"integer", "--boot-completed"}}) == Arguments{"0"});
}

TEST_CASE("the policy holds on Android's socket") {
  if (::geteuid() != 0) return skip("acting as other accounts needs root");
  const SubjectRig rig(kAndroidSettings);
  const auto spawn = [](const Arguments& options) {
    return Arguments{"spawn", "--runtime-args"} + options + Arguments{"Subject", "exec", "sleep", "60"};
  };
  const pid_t roots = std::stoi(ask_android(rig, {spawn({"--setuid=1900100", "--setgid=5", "--setgroups=6,7",
                                                         "--capabilities=32", "--nice-name=droid"})})
                                    .at(0));
  CHECK(proc_status(roots, "Name:") == "droid");
  CHECK(proc_status(roots, "Uid:").starts_with("1900100\t"));
  CHECK(proc_status(roots, "Groups:") == "6 7");
  CHECK(proc_status(roots, "CapEff:") == "0000000000000020");

  const Arguments replies = ask_android(rig, {spawn({}), spawn({"--setuid=0"}), {"spawn", "--usap-pool-enabled=false"}},
                                        Account{kAlice, kAlice});
  const pid_t hers = std::stoi(replies.at(0));
  CHECK(proc_status(hers, "Uid:").starts_with("1900001\t"));
  CHECK(replies.at(1) == "-1 0");
  CHECK(replies.at(2) == "-1 0");
  CHECK(ask_android(rig, {{"text", "--get-pid"}}, Account{kBob, kBob}) == Arguments{"closed"});
  for (const pid_t pid : {roots, hers}) rig.connect().call<OkReply>(KillRequest{pid, SIGKILL});
}

TEST_CASE("a child zygote forks from where its class left off, and has only the rights of its request") {
  if (!may_run_as_stranger()) return skip("needs root, and a build that other users can reach");
  const SubjectRig rig(kAndroidSettings);
  const Account alice{kAlice, kAlice};
  const std::string name = "@" + rig.files.path();
  const Arguments request{"spawn", "--runtime-args", "--start-child-zygote", "Started", "ready"};
  const Arguments replies =
      ask_android(rig, {request, request + Arguments{"--zygote-socket=" + name.substr(1)}}, alice);
  CHECK(replies.at(0) == "-1 0");
  const pid_t child_zygote = std::stoi(replies.at(1));
  REQUIRE(child_zygote > 0);
  REQUIRE(wait_until([&] { return read_file("/proc/net/unix").find(name) != std::string::npos; }));

  const std::string file = rig.files.write("ran", "");
  REQUIRE(::chown(file.c_str(), kAlice, kAlice) == 0);
  const Arguments answers = ask_at(name,
                                   {{"text", "--get-pid"},
                                    {"spawn", "--runtime-args", "--setuid=0", "Started", file},
                                    {"spawn", "--runtime-args", "Started", file}},
                                   alice);
  CHECK(answers.at(0) == concat(child_zygote));
  CHECK(answers.at(1) == "-1 0");
  CHECK(wait_until([&] { return has_ended(std::stoi(answers.at(2))); }));
  CHECK(read_file(file) == concat("ready ", kAlice, '\n'));
  CHECK(ask_at(name, {{"text", "--get-pid"}}, Account{kBob, kBob}) == Arguments{"closed"});
  rig.connect().call<OkReply>(KillRequest{child_zygote, SIGTERM});
  CHECK(wait_until([&] { return has_ended(child_zygote); }));
}

}  // namespace
}  // namespace zygote::testing
