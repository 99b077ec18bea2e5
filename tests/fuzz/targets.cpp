#include "tests/fuzz/targets.h"

#include <algorithm>
#include <stdexcept>

#include "base/files.h"
#include "base/jdk/vm_options.h"
#include "base/process/capabilities.h"
#include "base/process/compile_plan.h"
#include "base/process/settings.h"
#include "base/text.h"
#include "base/unix_socket.h"
#include "cli/zjava/argument_files.h"
#include "cli/zjava/jar.h"
#include "daemon/config/app_process.h"
#include "daemon/config/config.h"
#include "init/rc/parser.h"
#include "protocol/android/command.h"
#include "protocol/android/framing.h"
#include "protocol/codec.h"
#include "protocol/frame.h"
#include "protocol/image/address_plan.h"
#include "protocol/init/property_wire.h"
#include "protocol/profile.h"

namespace zygote::testing {
namespace {

using namespace std::string_literals;

void hold(bool holds, const char* property) {
  if (!holds) throw std::logic_error(concat("it is not so that ", property));
}

void fuzz_frames(std::string_view input) {
  auto [reading, writing] = unix_socket_pair();
  write_all(writing.get(), input.substr(0, 4096));  // this much fits in the socket's buffer, so it cannot block
  writing.reset();
  FrameReader reader;
  while (const std::optional<Frame> frame = reader.read(reading.get())) {
    hold(input.substr(4).starts_with(frame->payload), "frames are cut from the stream in order");
    input.remove_prefix(4 + frame->payload.size());
  }
  hold(reader.closed(), "the reader sees the end of the stream");
}

void fuzz_request(std::string_view input) {
  const Request request = decode_request(input);
  hold(encode(decode_request(encode(request))) == encode(request), "a request survives encoding");
  if (const auto* spawn = std::get_if<SpawnRequest>(&request)) {
    hold(std::get<SpawnRequest>(decode_request(encode(request))) == *spawn, "a spawn keeps every field");
    const Plan plan = compile_plan(spawn->specialization);
    hold(!plan.uid || (plan.gid && plan.sets_groups == 1 && plan.permitted_capabilities), "a new uid inherits nothing");
  }
}

void fuzz_reply(std::string_view input) {
  const std::string encoded = encode(decode_reply(input));
  hold(encode(decode_reply(encoded)) == encoded, "a reply survives encoding");
}

std::vector<std::vector<std::string>> read_android_requests(std::string_view input, size_t piece_size) {
  android::RequestReader reader;
  std::vector<std::vector<std::string>> requests;
  for (size_t at = 0; at < input.size(); at += piece_size) {
    reader.feed(input.substr(at, piece_size));
    while (auto arguments = reader.next()) requests.push_back(*std::move(arguments));
  }
  return requests;
}

void fuzz_android(std::string_view input) {
  const auto requests = read_android_requests(input, input.size());
  hold(read_android_requests(input, 3) == requests, "requests do not depend on how the bytes arrive");
  for (const auto& arguments : requests) {
    const android::Command command = android::parse_command(arguments);
    if (command.kind != android::Command::Kind::kSpawn) continue;
    hold(!command.spawn.program.target.empty(), "a spawn has a class");
    compile_plan(command.spawn.specialization);
  }
}

void fuzz_limit(std::string_view input) {
  const ResourceLimit limit = parse_limit(input);
  hold(parse_limit(concat(resource_name(limit.resource), '=', limit.soft, ':', limit.hard)) == limit,
       "a limit survives printing");
}

void fuzz_cpus(std::string_view input) {
  const std::vector<uint32_t> cpus = parse_cpus(input);
  hold(!cpus.empty() && std::ranges::is_sorted(cpus) && cpus.back() < Plan::kMaxCpus, "CPUs fit in a mask");
}

void fuzz_capabilities(std::string_view input) {
  hold(parse_capabilities(input) != 0 || input.empty() || input == "none", "every name gives a capability");
}

void fuzz_duration(std::string_view input) { hold(parse_milliseconds(input) > 0, "a duration is positive"); }

void fuzz_property_fields(std::string_view input) {
  hold(input.starts_with(property_wire::encode(property_wire::decode(input))), "fields survive encoding");
}

void fuzz_rc(std::string_view input) {
  init::Script script;
  init::parse(input, "f", script);
  for (const std::string& error : script.errors) hold(error.starts_with("f:"), "every error has a place");
  for (const init::ServiceSpec& service : script.services) {
    hold(!service.command.at(0).empty(), "every service has a program");
    hold(!service.defective || !script.errors.empty(), "a defect is reported");
    hold(std::ranges::count(script.services, service.name, &init::ServiceSpec::name) == 1, "services' names differ");
  }
  if (input.find('\r') != std::string_view::npos) return;
  init::Script from_crlf;
  init::parse(join(split(input, '\n'), "\r\n"), "f", from_crlf);
  hold(from_crlf == script, "CRLF changes nothing");
}

void fuzz_argument_file(std::string_view input) {
  hold(join(split_argument_file(input), " ").size() <= input.size(), "words are no longer than their file");
  hold(join(split_option_variable(input), " ").size() <= input.size(), "words are no longer than their variable");
}

// Passes the input to a parser that takes the path of a file.
auto parse_as_file(std::string_view input, auto parse) {
  const UniqueFd file = memory_file("input");
  write_all(file.get(), input);
  return parse(concat("/proc/self/fd/", file.get()));
}

void fuzz_config(std::string_view input) {
  for (const Grant& grant : parse_as_file(input, read_config_file).allow) {
    hold(!grant.users.empty() || !grant.groups.empty(), "a grant names whom it admits");
  }
}

void fuzz_class_list(std::string_view input) {
  for (const std::string& name : parse_as_file(input, read_class_list)) {
    hold(!name.empty() && name == trim(name) && !name.starts_with('#'), "blanks and comments are not classes");
  }
}

void fuzz_jar(std::string_view input) {
  parse_as_file(input, check_launchable_jar);
  hold(input.find("META-INF/MANIFEST.MF") != std::string_view::npos, "a launchable jar has a manifest");
}

void fuzz_vm_option(std::string_view input) {
  hold(!is_harmless_vm_option(input) || !why_not_forkable(std::array{std::string(input)}),
       "a harmless option is forkable");
}

// Tables that are accepted must describe memory that the loader can plan for.
void fuzz_image_tables(std::string_view input) {
  constexpr uint64_t kDataBytes = uint64_t{1} << 20U;
  const ImageTables tables = decode_image_tables(input, kDataBytes);
  hold(encode(decode_image_tables(encode(tables), kDataBytes)) == encode(tables), "they survive being written again");
  const std::vector<MemoryRegion> present{{.start = 0x400000, .end = 0x500000},
                                          {.start = 0xbf000000, .end = 0xbf100000, .name = "[stack]"}};
  const uint64_t start = find_free_addresses(tables, present, kDataBytes);
  const AddressRange area{start, start + kDataBytes};
  for (const ImageMapping& mapping : tables.mappings) {
    hold(!area.overlaps({mapping.start, mapping.end()}), "the loader's area is free");
    hold(mapping.source != ImageMapping::Source::kImage || mapping.offset + mapping.size <= kDataBytes,
         "the data is in the file");
  }
  for (const AddressRange& range : ranges_to_unmap(tables, present, area))
    hold(!range.overlaps(area), "the area stays");
}

std::string sample_image_tables() {
  using enum ImageMapping::Source;
  return encode(ImageTables{.summary = {.key = "k", .class_path = {"a.jar"}},
                            .conditions = {{"kernel", "6"}},
                            .inputs = {{.stamp = {.path = "/a"}}},
                            .mappings = {{.start = 0x10000, .size = 0x10000, .source = kInput},
                                         {.start = 0x40000000, .size = 0x20000, .source = kImage, .offset = 0x10000}},
                            .kernel_mappings = {{"[vdso]", 0x50000000, 0x10000}},
                            .descriptors = {{257, 0, SavedFile{"/a"}}, {258, 0, SavedEpoll{{{257, 1, 2}}}}}});
}

// Each line of the input is one word of app_process's command line.
void fuzz_app_process(std::string_view input) {
  std::vector<std::string> words = split(input, '\n');
  const AppProcessCommand command = parse_app_process(words);
  hold(command.zygote == command.main.empty(), "it starts either a zygote or a class");
  hold(std::ranges::all_of(command.vm_options, [](const std::string& word) { return word.starts_with('-'); }),
       "no VM option could be taken for the class");
  if (command.zygote) return;
  hold(!command.main.front().starts_with('-'), "the class could not be taken for a VM option");
  hold(std::ranges::equal(command.main, std::span(words).last(command.main.size())), "the class gets the last words");
  words.emplace_back("--zygote");
  hold(parse_app_process(words).main.back() == "--zygote", "no word after the class is an option");
}

}  // namespace

const std::vector<FuzzTarget>& fuzz_targets() {
  static const std::vector<FuzzTarget> targets{
      {"frames", fuzz_frames, {"\0\0\0\2{}\0\0\0\0\0\0\0\1x"s}},
      {"request",
       fuzz_request,
       {R"({"version":1,"type":"spawn","target":"A","arguments":["é",{"hex":"ff"}],"descriptors":[0,2],"uid":7,"gid":8,)"
        R"("groups":[9],"limits":[{"resource":7,"soft":1,"hard":2}],"cpus":[1],"nice":-3,"empty_folders":["/a"]})",
        R"({"version":1,"type":"kill","pid":12,"signal":9})"}},
      {"reply", fuzz_reply, {R"({"type":"exited","status":3})", R"({"type":"ps","apps":[{"pid":1,"command":["a"]}]})"}},
      {"android",
       fuzz_android,
       {"1\n--get-pid\n7\n--runtime-args\n--setuid=5\n--setgid=6\n--rlimit=7,1,-1\n--capabilities=0x3,01\nMain\nx\n"}},
      {"app-process",
       fuzz_app_process,
       {"-Xzygote\n-Xmx1g\n--config=a\n/system/bin\n--zygote\n--start-system-server\n--socket-name=b\n--abi-list=c",
        "-cp\na.jar\n-Djava.class.path=b\n--\n/\n--application\n--nice-name=c\nMain\n-d"}},
      {"config",
       fuzz_config,
       {R"({"class_path":["a:b"],"spares":1,"allow":[{"users":["5-9",3],"run_as":"7",)"
        "\n"
        R"("capabilities":["kill"],"classes":["a.*"]}],"seccomp":{"a":{"base":"all","deny":["bind"]}}})"}},
      {"class-list",
       fuzz_class_list,
       {"# zygote profile 1\r\njava.util.Map$Entry\n\n  [B\n",
        "# zygote profile 2\na.A run()V\n/loader k/1\n/jar 1 /a.jar\n/import b.B -\nc.C 01 get()I\n"}},
      {"image-tables", fuzz_image_tables, {sample_image_tables()}},
      {"limit", fuzz_limit, {"nofile=64:1K", "RLIMIT_CORE=unlimited"}},
      {"cpus", fuzz_cpus, {"0,2-5,1000"}},
      {"capabilities", fuzz_capabilities, {"kill,CAP_NET_ADMIN"}},
      {"duration", fuzz_duration, {"1.5s", "250ms"}},
      {"property-fields", fuzz_property_fields, {"set\0a.b\0c\0"s}},
      {"rc",
       fuzz_rc,
       {"service a /a ${b:-c} \\\n \"d e\" # f\n user u\n group g h\n socket s stream+passcred 660 u g\n rlimit nofile "
        "1 2\n"
        " critical window=4\n onrestart restart --only-if-running b\nservice a /b\n override\n capabilities KILL\n",
        "import /${a}.rc\non boot && property:a=*\n exec - u g -- /a $$\n mkdir /a 0755 u g key=x\n wait /a 1.5\n"}},
      {"argument-file", fuzz_argument_file, {"-cp \"a\\\n  b\\t\" # comment\r\n'c d' Main"}},
      {"jar",
       fuzz_jar,
       {concat("PK\3\4", std::string(26, '\0'), "A: b\nPK\1\2", std::string(16, '\0'), "\5\0\0\0\5\0\0\0\24"s,
               std::string(17, '\0'), "META-INF/MANIFEST.MFPK\5\6", std::string(8, '\0'), "B\0\0\0#\0\0\0\0\0"s)}},
      {"vm-option", fuzz_vm_option, {"-XX:+UseZGC", "-Xlog:gc:file=a", "-Xmx1g", "-Da=b"}},
  };
  return targets;
}

}  // namespace zygote::testing
