#include "cli/zygotectl/reports.h"

#include <algorithm>
#include <ctime>

#include "base/json/fields.h"
#include "base/lines.h"
#include "base/paths.h"
#include "cli/zygotectl/table.h"
#include "protocol/codec.h"

namespace zygote {
namespace {

std::string rough_time(uint64_t seconds) {
  if (seconds < 120) return concat(seconds, " s");
  return seconds < 7200 ? concat(seconds / 60, " min") : concat(seconds / 3600, " h");
}

std::string purpose_of(const ImageSummary& image) {
  Row words = image.vm_options;
  std::erase_if(words, [](const std::string& option) { return option.starts_with("-Dzygote."); });  // zjava's own
  if (!image.class_path.empty()) words.emplace_back(file_name(image.class_path.front()));
  if (image.class_path.size() > 1) words.push_back(concat("and ", image.class_path.size() - 1, " more"));
  return concat(file_name(image.java_home), words.empty() ? "" : " ", join(words, " "));
}

std::string state_of(const ListedImage& image) { return image.is_being_built ? "booting" : "ready"; }

std::string age_of(int64_t time) {
  return rough_time(static_cast<uint64_t>(std::max<int64_t>(std::time(nullptr), time) - time)) + " ago";
}

std::string images_as_json(std::span<const ListedImage> images, std::span<const Fallback> fallbacks) {
  json::Value report{{"templates", json::Value::array()}, {"fallbacks", json::Value::array()}};
  for (const ListedImage& each : images) {
    report["templates"].push_back({{"key", each.key},
                                   {"state", state_of(each)},
                                   {"image", json::from_bytes(each.path)},
                                   {"java_home", json::from_bytes(each.summary.java_home)},
                                   {"class_path", json::write(each.summary.class_path, json::Defaults::kWrite)},
                                   {"vm_options", json::write(each.summary.vm_options, json::Defaults::kWrite)},
                                   {"preloaded_classes", each.summary.preloaded_classes},
                                   {"hits", each.hits},
                                   {"apps", each.apps},
                                   {"disk_kb", each.disk_kb}});
  }
  for (const Fallback& each : fallbacks) {
    report["fallbacks"].push_back(
        {{"time", each.time}, {"program", json::from_bytes(each.program)}, {"reason", json::from_bytes(each.reason)}});
  }
  return json::print(report) + '\n';
}

}  // namespace

std::string report_status(const StatusReply& status, Format format) {
  if (format == Format::kJson) return encode(Reply(status)) + '\n';
  const std::string booted = concat(status.template_pid, " (boot ", status.template_boots, ", ",
                                    status.preloaded_classes, " classes preloaded)");
  std::vector<Row> rows{{"state", status.state},
                        {"daemon", concat(status.pid)},
                        {"template", status.template_boots == 0 ? "none until a request needs it" : booted},
                        {"JDK", status.java_home},
                        {"class path", join(status.class_path, ":")},
                        {"VM options", join(status.vm_options, " ")},
                        {"spares", concat(status.spares.size())},
                        {"apps", concat(status.apps, " running, ", status.hits, " started")},
                        {"memory", mebibytes(status.memory_kb)}};
  if (!status.last_error.empty()) {
    std::string label = "last error";
    for (const std::string& line : printable_lines(status.last_error)) rows.push_back({std::exchange(label, ""), line});
  }
  return lay_out(rows);
}

std::string report_apps(const PsReply& apps, Format format) {
  if (format == Format::kJson) return encode(Reply(apps)) + '\n';
  std::vector<Row> rows{{"PID", "UID", "MODE", "UPTIME", "PRIVATE", "SHARED", "NAME", "COMMAND"}};
  for (const AppInfo& app : apps.apps) {
    rows.push_back({concat(app.pid), concat(app.uid), app.detached ? "detached" : "attached",
                    rough_time(app.uptime_ms / 1000), mebibytes(app.private_kb), mebibytes(app.shared_kb), app.name,
                    join(app.command, " ")});
  }
  return lay_out(rows);
}

std::string report_image(const Image& image, const std::optional<std::string>& why_unfit) {
  const ImageSummary& summary = image.tables.summary;
  std::vector<Row> rows{{"fits", why_unfit ? "no: " + *why_unfit : "yes"},
                        {"built", age_of(std::max<int64_t>(summary.built_at, 0))},
                        {"JDK", summary.java_home},
                        {"class path", join(summary.class_path, ":")},
                        {"VM options", join(summary.vm_options, " ")},
                        {"classes", concat(summary.preloaded_classes, " preloaded")},
                        {"memory", concat(mebibytes(static_cast<uint64_t>(image.stamp.size) / 1024), " in ",
                                          image.tables.mappings.size(), " mappings")}};
  for (const Condition& condition : image.tables.conditions) rows.push_back({condition.name, condition.value});
  std::string label = "files";
  for (const ImageInput& input : image.tables.inputs) {
    rows.push_back({std::exchange(label, ""), input.stamp.path + (input.stamp.inode == 0 ? " (missing)" : "")});
  }
  return lay_out(rows);
}

std::string report_images(std::span<const ListedImage> images, std::span<const Fallback> fallbacks, Format format) {
  if (format == Format::kJson) return images_as_json(images, fallbacks);
  std::vector<Row> rows{{"KEY", "STATE", "HITS", "APPS", "CLASSES", "DISK", "FOR"}};
  for (const ListedImage& image : images) {
    rows.push_back({image.key, state_of(image), concat(image.hits), concat(image.apps),
                    concat(image.summary.preloaded_classes), mebibytes(image.disk_kb), purpose_of(image.summary)});
  }
  std::string text = images.empty() ? "" : lay_out(rows);
  if (fallbacks.empty()) return text;
  rows = {{"FELL BACK", "PROGRAM", "REASON"}};
  for (const Fallback& each : fallbacks) {
    rows.push_back({age_of(each.time), each.program, each.reason});
  }
  return concat(text, '\n', lay_out(rows));
}

}  // namespace zygote
