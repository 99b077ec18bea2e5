// This benchmark boots a board of eight different services under zygote-init, in three ways. It measures their memory
// after traffic, and the time until all answer.

#include <fcntl.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <future>
#include <list>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tests/bench/board_memory.h"
#include "tests/bench/measures.h"
#include "tests/bench/race.h"
#include "tests/support/paths.h"
#include "tests/support/servers.h"
#include "tests/support/wait.h"

namespace zygote::testing {
namespace {

constexpr int kBoardTrainingRequests = 200;
constexpr int kRoundsOfBoardBoot = 5;
constexpr int kBoardRequestsPerSecond = 10;  // to each service
constexpr std::chrono::seconds kIdleAfterCollection{5};

struct BoardService {
  std::string name;
  Arguments words;  // java's
  OwnAddress address;

  // Returns false if the service does not listen yet.
  [[nodiscard]] bool answers(const std::string& path) const {
    const std::string answer = address.get(path);
    if (!answer.empty() && answer != "served " + path) throw Error(concat(name, " answered ", path, " with ", answer));
    return !answer.empty();
  }

  void request(const std::string& path) const {
    if (!answers(path)) throw Error(concat(name, " did not answer ", path));
  }
};

// One way to run the services: Column::kAppCds on plain JVMs, kExact from exact images, or kWarm from checkpoints.
class Board {
 public:
  Board(Column column, Jdk jdk, const TempDir& built) : column_(column), jdk_(std::move(jdk)) {
    std::string script = "on boot\n    class_start default\n";
    if (column != Column::kAppCds) {
      script += concat("service zygote ", program("app_process64"), " -Xzygote / --zygote --cache=", folder_ / "cache",
                       " --config=", folder_.write("zygote.json", "{}"),
                       "\n    console\n    socket zygote stream 600\n    socket zygote_ctl stream 600\n");
    }
    for (const Arguments& row : read_table("tests/workloads/board/services.tsv")) {
      BoardService& service = services_.emplace_back(BoardService{.name = row.at(0)});
      service.words = split(trim(read_file(built / service.name + "/words")), '\n') + service.address.host_and_port();
      script += concat("service ", service.name, ' ', join(prepare(service), " "), '\n',
                       column == Column::kAppCds ? "" : "    zygote\n");
    }
    folder_.write("init.rc", script);
  }

  [[nodiscard]] Column column() const { return column_; }
  [[nodiscard]] std::vector<pid_t> pids() const { return with_descendants(init_.value().pid()); }

  // Returns once every service has answered a request.
  void boot() {
    init_.emplace(logged({program("zygote-init"), "--socket-dir", folder_ / "sockets", "init.rc"}));
    // Each has a client of its own, so that no service's first request waits for another's.
    std::vector<std::future<void>> clients;
    clients.reserve(services_.size());
    for (const BoardService& service : services_) {
      clients.push_back(std::async(std::launch::async, [this, &service] { await_answer(service); }));
    }
    for (std::future<void>& client : clients) client.get();
  }

  void shut_down() { init_.reset(); }

  void request(const std::string& path) const {
    for (const BoardService& service : services_) service.request(path);
  }

  // The board's first two boots, which the figures leave out. The daemon builds or improves a service's image when the
  // service ends.
  void make_images() {
    for (int run = 0; run < 2; ++run) {
      boot();
      for (int i = 0; i < kBoardTrainingRequests; ++i) request(concat('/', i));
      for (const BoardService& service : services_) {
        output_of(
            {.argv = {program("zygotectl"), "--socket-dir", folder_ / "sockets", "service", "stop", service.name}});
      }
      if (!wait_until([this] { return pids().size() == 2; })) throw Error("a builder does not end:\n" + log());
      shut_down();
    }
  }

  // Neither a plain JVM nor a service that has started afresh may pass for a restored one.
  void expect_images() const {
    const std::set<std::string> files = files_in_use(pids());
    const char* const ending = column_ == Column::kAppCds ? "-classes.jsa" : ".image";
    const auto count =
        std::ranges::count_if(files, [ending](const std::string& path) { return path.ends_with(ending); });
    if (std::cmp_less(count, services_.size())) throw Error(concat("a service has no ", ending, " file:\n", log()));
  }

  [[nodiscard]] const std::string& folder() const { return folder_.path(); }

 private:
  // Does the training that comes before the first boot, and returns the words of the service's line.
  [[nodiscard]] Arguments prepare(const BoardService& service) const {
    if (column_ == Column::kExact) return service.words;
    if (column_ == Column::kAppCds) {
      // ArchiveRelocationMode=0 maps the archives where they were made for, so that their pages stay clean and shared.
      const Arguments java{jdk_.java(), "-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"};
      const std::string archive = folder_ / service.name + "-classes.jsa";
      Process process(logged(java + Arguments{"-XX:ArchiveClassesAtExit=" + archive} + service.words));
      train(service);
      process.signal(SIGTERM);
      process.wait();
      return java + Arguments{"-Xshare:on", "-XX:SharedArchiveFile=" + archive} + service.words;
    }
    const std::string checkpoint = folder_ / service.name + "-checkpoint";
    const Process process(logged(Arguments{program("zjava"), "-XX:CRaCCheckpointTo=" + checkpoint} + service.words));
    train(service);
    // A server may take a second to close its end of the last connection.
    const Command take{.argv = {program("zygotectl"), "checkpoint", concat(process.pid())}};
    if (!wait_until([&take] { return run(take).ok(); })) output_of(take);
    return {"-XX:CRaCRestoreFrom=" + checkpoint};
  }

  void train(const BoardService& service) const {
    await_answer(service);
    for (int i = 0; i < kBoardTrainingRequests; ++i) service.request(concat('/', i));
  }

  void await_answer(const BoardService& service) const {
    const auto deadline = std::chrono::steady_clock::now() + wait_timeout();
    while (!service.answers("/0")) {
      if (std::chrono::steady_clock::now() > deadline) throw Error(concat(service.name, " did not start:\n", log()));
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }

  [[nodiscard]] Command logged(Arguments argv) const {
    return {.argv = std::move(argv),
            .env = {{"PATH", jdk_.home + "/bin:/usr/bin:/bin"}, {"JAVA_HOME", jdk_.home}},
            .cwd = folder_.path(),
            .descriptors = {{1, log_.get()}, {2, log_.get()}}};
  }

  [[nodiscard]] std::string log() const { return read_file(folder_ / "log"); }

  Column column_;
  Jdk jdk_;
  TempDir folder_;
  UniqueFd log_ = open_file(folder_ / "log", O_WRONLY | O_CREAT | O_APPEND, 0600);
  std::vector<BoardService> services_;
  std::optional<Process> init_;
};

void add_memory_rows(Table& table, const std::list<Board>& boards, std::string_view when) {
  Row undroppable{.measure = concat("eight services ", when, ": memory that cannot be dropped, MiB"),
                  .baseline = Column::kAppCds};
  Row pss{.measure = concat("eight services ", when, ": PSS, MiB"), .baseline = Column::kAppCds};
  for (const Board& board : boards) {
    const GroupMemory memory = memory_of_group(board.pids());
    undroppable.cells[board.column()].value = memory.undroppable_mib;
    pss.cells[board.column()].value = memory.pss_mib;
  }
  table.insert(table.end(), {undroppable, pss});
}

void send_traffic(const std::list<Board>& boards, int seconds) {
  auto next = std::chrono::steady_clock::now();
  for (int i = 0; i < seconds * kBoardRequestsPerSecond; ++i) {
    std::this_thread::sleep_until(next += std::chrono::milliseconds(1000 / kBoardRequestsPerSecond));
    for (const Board& board : boards) board.request(concat('/', i));
  }
}

// A boot also reads files that it does not keep open, so this adds the whole of the folders that it reads from.
std::vector<std::string> files_of_boot(const std::list<Board>& boards, const Jdk& jdk) {
  std::set<std::string> files;
  Arguments folders{jdk.home, installed_file("bin"), installed_file("lib")};
  for (const Board& board : boards) {
    files.merge(files_in_use(board.pids()));
    folders.push_back(board.folder());
  }
  for (const std::string& folder : folders) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) files.insert(entry.path());
  }
  std::erase_if(files, [](const std::string& path) { return !std::filesystem::is_regular_file(path); });
  return {files.begin(), files.end()};
}

Row cold_boot_row(std::list<Board>& boards, const Settings& settings) {
  const std::vector<std::string> files = files_of_boot(boards, settings.jdk);
  for (Board& board : boards) board.shut_down();
  Results times;
  for (int round = 0; round < settings.rounds.value_or(kRoundsOfBoardBoot); ++round) {
    for (Board& board : boards) {
      drop_from_page_cache(files);
      const Stopwatch stopwatch;
      board.boot();
      times[board.column()].values.push_back(stopwatch.milliseconds());
      board.expect_images();
      board.shut_down();
    }
  }
  Row row = median_row("eight services, from init's start until all answer, cold page cache, ms", times);
  row.baseline = Column::kAppCds;
  return row;
}

}  // namespace

Table measure_board(const Settings& settings) {
  const TempDir built;
  output_of({.argv = {source_file("tests/workloads/board/build"), built.path()},
             .env = {{"PATH", settings.jdk.home + "/bin:/usr/bin:/bin"}}});
  std::list<Board> boards;
  for (const Column column : {Column::kAppCds, Column::kExact, Column::kWarm}) {
    Board& board = boards.emplace_back(column, settings.jdk, built);
    if (column == Column::kExact) board.make_images();
  }
  for (Board& board : boards) {
    board.boot();
    board.expect_images();
  }

  Table table;
  send_traffic(boards, settings.traffic_seconds);
  add_memory_rows(table, boards, "after traffic");
  for (const Board& board : boards) board.request("/gc");
  std::this_thread::sleep_for(kIdleAfterCollection);
  add_memory_rows(table, boards, "after a full GC in each");
  table.push_back(cold_boot_row(boards, settings));
  return table;
}

}  // namespace zygote::testing
