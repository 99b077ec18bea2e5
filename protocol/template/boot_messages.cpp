#include "protocol/template/boot_messages.h"

#include "base/json/fields.h"
#include "protocol/message_fields.h"

namespace zygote {

constexpr std::string_view type_name(const ExactTemplate& /*tag*/) { return "exact"; }
constexpr std::string_view type_name(const StandInTemplate& /*tag*/) { return "stand_in"; }
constexpr std::string_view type_name(const CheckpointTemplate& /*tag*/) { return "checkpoint"; }

constexpr std::string_view type_name(const JavacTemplate& /*tag*/) { return "javac"; }
constexpr void describe(auto& field, JavacTemplate& kind) { field("scratch_folder", kind.scratch_folder); }

constexpr std::string_view type_name(const WarmTemplate& /*tag*/) { return "warm"; }
constexpr void describe(auto& field, WarmTemplate& kind) {
  field("command", kind.command);
  field("rounds", kind.rounds);
  field("directory", kind.directory);
  field("environment", kind.environment);
  field("shown_class_path", kind.shown_class_path);
}

constexpr std::string_view type_name(const StartedTemplate& /*tag*/) { return "started"; }
constexpr void describe(auto& field, StartedTemplate& kind) { field("command", kind.command); }

constexpr void describe(auto& field, Reading& read) {
  field("name", read.name);
  field("value", read.value);
}

constexpr void describe(auto& field, WarmUpArgument& argument) {
  field("text", argument.text);
  field("is_input", argument.is_input);
}

constexpr void describe(auto& field, Warmth& warmth) {
  field("variables", warmth.variables);
  field("whole_environment", warmth.whole_environment);
  field("properties", warmth.properties);
  field("has_listed_properties", warmth.has_listed_properties);
  field("directory", warmth.directory);
  field("arguments", warmth.arguments);
}

constexpr void describe(auto& field, Profile& profile) {
  field("path", profile.path);
  field("is_learned", profile.is_learned);
}

constexpr void describe(auto& field, TemplateSpec& spec) {
  field("fingerprint", spec.fingerprint);
  field("java_home", spec.java_home);
  field("vm_options", spec.vm_options);
  field("class_path", spec.class_path);
  field("platform", spec.platform);
  field("profile", spec.profile);
  field("native_libraries", spec.native_libraries);
  field("preload", spec.preload);
  field("kind", spec.kind);
  field("trust", spec.trust);
  field("library_path", spec.library_path);
  field("may_be_saved", spec.may_be_saved);
}

constexpr void describe(auto& field, FileStamp& stamp) {
  field("path", stamp.path);
  field("device", stamp.device);
  field("inode", stamp.inode);
  field("size", stamp.size);
  field("changed_ns", stamp.changed_ns);
}

constexpr void describe(auto& field, RestoreOrder& order) {
  field("image", order.image);
  field("stamps", order.stamps);
  field("is_checkpoint", order.is_checkpoint);
}

constexpr std::string_view type_name(const BootProgress& /*tag*/) { return "progress"; }
constexpr void describe(auto& field, BootProgress& event) { field("message", event.message); }

constexpr std::string_view type_name(const BootFailed& /*tag*/) { return "failed"; }
constexpr void describe(auto& field, BootFailed& event) { field("message", event.message); }

constexpr std::string_view type_name(const BootDone& /*tag*/) { return "done"; }
constexpr void describe(auto& field, BootDone& event) {
  field("preloaded_classes", event.preloaded_classes);
  field("inputs", event.inputs);
  field("warmth", event.warmth);
  field("files_read", event.files_read);
  field("mappable_blocks", event.mappable_blocks);
}

constexpr void describe(auto& field, ChildRequest& child_request) {
  field("request", child_request.request);
  field("record", child_request.record);
  field("log_socket", child_request.log_socket);
  field("trial_folder", child_request.trial_folder);
  field("replacement", child_request.replacement);
}

std::string encode(const ChildRequest& child_request) {
  return json::print(json::write(child_request, json::Defaults::kOmit));
}

std::string encode(const TemplateSpec& spec) { return json::print(json::write(spec, json::Defaults::kOmit)); }

std::string encode(const RestoreOrder& order) { return json::print(json::write(order, json::Defaults::kOmit)); }

std::string encode(const BootEvent& event) { return json::print(json::write_variant(event, json::Defaults::kOmit)); }

ChildRequest decode_child_request(std::string_view payload) {
  ChildRequest child_request;
  json::read(json::parse(payload), child_request, json::UnknownKeys::kRefuse);
  return child_request;
}

TemplateSpec decode_template_spec(std::string_view payload) {
  TemplateSpec spec;
  json::read(json::parse(payload), spec, json::UnknownKeys::kRefuse);
  return spec;
}

RestoreOrder decode_restore_order(std::string_view payload) {
  RestoreOrder order;
  json::read(json::parse(payload), order, json::UnknownKeys::kRefuse);
  return order;
}

BootEvent decode_boot_event(std::string_view payload) {
  BootEvent event;
  json::read_variant(json::parse(payload), event, json::UnknownKeys::kRefuse);
  return event;
}

}  // namespace zygote
