// The proof is a dry run. It follows the initializer, which must have no branch, and gives up at any instruction that
// it does not know to be harmless. The verifier has checked the types and the depth of the stack already.

#include "runtime/hotspot/pure_initializers.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "runtime/hotspot/fields.h"
#include "runtime/hotspot/reference_cache.h"

namespace zygote {
namespace {

// These constructors only set the fields of their object.
constexpr std::array<std::string_view, 9> kHarmlessConstructors{"java/lang/Enum(Ljava/lang/String;I)V",
                                                                "java/lang/Object()V",
                                                                "java/util/ArrayList()V",
                                                                "java/util/HashMap()V",
                                                                "java/util/HashSet()V",
                                                                "java/util/LinkedHashMap()V",
                                                                "java/util/concurrent/ConcurrentHashMap()V",
                                                                "java/util/concurrent/atomic/AtomicInteger()V",
                                                                "java/util/concurrent/atomic/AtomicLong()V"};

// What is known about a slot of the stack or a local variable. A long or a double has two slots.
struct Value {
  std::optional<int32_t> number;  // of an int, or the length of an array
  std::string_view type;          // of an object, and empty unless it is known not to be null
  std::string_view element_type;  // of an array of objects
};

constexpr std::string_view kArray = "[";

// Instructions come in groups for int, long, float, double and object.
size_t slots_in_group(int place) { return place == 1 || place == 3 ? 2 : 1; }
size_t slots_of(Signature field) { return field.descriptor.text() == "J" || field.descriptor.text() == "D" ? 2 : 1; }

struct Frame {
  VmMethod method;
  std::vector<Value> parameters;
  std::basic_string_view<uint8_t> code = method.bytecode();
  std::vector<Value> stack;

  uint8_t take_byte() {
    const uint8_t byte = code.front();
    code.remove_prefix(1);
    return byte;
  }
  uint16_t take_big_endian() {
    const unsigned high = take_byte();
    return static_cast<uint16_t>(high << 8U | take_byte());
  }
  // Linking writes its operands in the machine's order.
  uint16_t take_little_endian() {
    const unsigned low = take_byte();
    return static_cast<uint16_t>(unsigned{take_byte()} << 8U | low);
  }

  // Returns true, as a step does that may go on.
  bool push(Value value, size_t slots = 1) {
    stack.insert(stack.end(), slots, value);
    return true;
  }
  Value pop(size_t slots = 1) {
    const Value value = stack.back();
    stack.resize(stack.size() - slots);
    return value;
  }
  // Nothing is ever stored in a local variable, so only parameters can be loaded.
  bool load(size_t index, int group) { return push(parameters.at(index), slots_in_group(group)); }
};

class DryRun {
 public:
  explicit DryRun(VmClass type) : type_(type), pool_(type.constants()), fields_(fields_of(type)) {
    for (const CachedReference reference : CachedReference::all_of(type)) {
      const bool is_field = pool_.has(reference.constant(), ConstantPool::Tag::kField);
      (is_field ? field_constants_ : method_constants_).emplace(reference.operand(), reference.constant());
    }
  }

  bool is_harmless(VmMethod initializer) {
    constexpr size_t kMostSteps = 100'000;
    constexpr size_t kDeepestCall = 8;
    frames_.push_back({.method = initializer});
    for (size_t steps = 0; !frames_.empty(); ++steps) {
      if (steps == kMostSteps || frames_.size() > kDeepestCall || !step(frames_.back())) return false;
    }
    return true;
  }

 private:
  // The last five are HotSpot's own forms of instructions, which linking puts in.
  enum Opcode : uint8_t {
    kPushNull = 0x01,
    kPushMinusOne = 0x02,
    kPushZero = 0x03,
    kPushFive = 0x08,
    kPushLongZero = 0x09,
    kPushLongOne = 0x0a,
    kPushFloatZero = 0x0b,
    kPushFloatTwo = 0x0d,
    kPushDoubleOne = 0x0f,
    kPushByte = 0x10,
    kPushShort = 0x11,
    kPushConstant = 0x12,
    kPushFarConstant = 0x13,
    kPushWideConstant = 0x14,
    kLoadInt = 0x15,
    kLoadObject = 0x19,
    kLoadFirstInt = 0x1a,
    kLoadFirstObject = 0x2a,
    kLoadFourthObject = 0x2d,
    kStoreIntElement = 0x4f,
    kStoreObjectElement = 0x53,
    kStoreShortElement = 0x56,
    kDuplicate = 0x59,
    kReturnObject = 0xb0,
    kReturn = 0xb1,
    kGetStatic = 0xb2,
    kPutStatic = 0xb3,
    kPutField = 0xb5,
    kCallSpecial = 0xb7,
    kCallStatic = 0xb8,
    kNew = 0xbb,
    kNewPrimitiveArray = 0xbc,
    kNewArray = 0xbd,
    kPushObjectConstant = 0xe6,
    kPushFarObjectConstant = 0xe7,
    kArchivedPutField = 0xeb,
    kArchivedLoadFirstObject = 0xec,
    kArchivedLoadInt = 0xed,
  };

  bool step(Frame& frame) {
    const uint8_t opcode = frame.take_byte();
    const auto is_in = [opcode](Opcode first, Opcode last) { return first <= opcode && opcode <= last; };
    if (is_in(kPushMinusOne, kPushFive)) return frame.push({.number = opcode - kPushZero});
    if (is_in(kPushLongZero, kPushDoubleOne)) return frame.push({}, is_in(kPushFloatZero, kPushFloatTwo) ? 1 : 2);
    if (is_in(kLoadInt, kLoadObject)) return frame.load(frame.take_byte(), opcode - kLoadInt);
    if (is_in(kLoadFirstInt, kLoadFourthObject)) {
      return frame.load(static_cast<size_t>(opcode - kLoadFirstInt) % 4, (opcode - kLoadFirstInt) / 4);
    }
    if (is_in(kStoreIntElement, kStoreShortElement)) return store_element(frame, opcode);
    switch (opcode) {
      case kPushNull:
        return frame.push({});
      case kPushByte:
        return frame.push({.number = static_cast<int8_t>(frame.take_byte())});
      case kPushShort:
        return frame.push({.number = static_cast<int16_t>(frame.take_big_endian())});
      case kPushConstant:
        return pool_.is_number(frame.take_byte()) && frame.push({});
      case kPushFarConstant:
        return pool_.is_number(frame.take_big_endian()) && frame.push({});
      case kPushWideConstant:
        return pool_.is_number(frame.take_big_endian()) && frame.push({}, 2);
      case kPushObjectConstant:
        return push_string(frame, frame.take_byte());
      case kPushFarObjectConstant:
        return push_string(frame, frame.take_little_endian());
      case kArchivedLoadInt:
        return frame.load(frame.take_byte(), 0);
      case kArchivedLoadFirstObject:
        return frame.load(0, kLoadObject - kLoadInt);
      case kDuplicate:
        return frame.push(frame.stack.back());
      case kGetStatic:
      case kPutStatic:
      case kPutField:
      case kArchivedPutField:
        return access_field(frame, opcode);
      case kCallSpecial:
      case kCallStatic:
        return call(frame, opcode == kCallStatic);
      case kNew:
        return create_object(frame);
      case kNewPrimitiveArray:
        return frame.take_byte() != 0 && create_array(frame, {});
      case kNewArray: {
        const size_t element = frame.take_big_endian();
        return is_known_class(element) && create_array(frame, pool_.class_name(element));
      }
      case kReturnObject: {
        const Value result = frame.pop();
        frames_.pop_back();
        return frames_.back().push(result);
      }
      case kReturn:
        frames_.pop_back();
        return true;
      default:
        return false;
    }
  }

  // To resolve any other, the JVM would ask a class loader.
  [[nodiscard]] bool is_known_class(size_t index) const {
    return pool_.has(index, ConstantPool::Tag::kResolvedClass) || pool_.class_name(index) == type_.name();
  }

  [[nodiscard]] bool is_harmless_constructor(size_t named, std::string_view descriptor) const {
    return pool_.has(named, ConstantPool::Tag::kResolvedClass) &&
           std::ranges::count(kHarmlessConstructors, concat(pool_.class_name(named), descriptor)) > 0;
  }

  bool push_string(Frame& frame, size_t operand) const {
    return pool_.has(pool_.constant_of_object(operand), ConstantPool::Tag::kString) &&
           frame.push({.type = "java/lang/String"});
  }

  bool create_object(Frame& frame) const {
    const size_t index = frame.take_big_endian();
    const std::string_view name = pool_.class_name(index);
    const bool is_possible =
        name == type_.name() ? !type_.flags().is_abstract() : is_harmless_constructor(index, "()V");
    return is_possible && frame.push({.type = name});
  }

  bool create_array(Frame& frame, std::string_view element_type) {
    constexpr int32_t kMostElements = 16'384;
    const std::optional<int32_t> length = frame.pop().number;
    if (!length || *length < 0 || *length > kMostElements - elements_) return false;
    elements_ += *length;
    return frame.push({.number = length, .type = kArray, .element_type = element_type});
  }

  static bool store_element(Frame& frame, uint8_t opcode) {
    const Value value = frame.pop(slots_in_group(opcode - kStoreIntElement));
    const std::optional<int32_t> index = frame.pop().number;
    const Value array = frame.pop();
    const bool fits =
        opcode != kStoreObjectElement || array.element_type == "java/lang/Object" || array.element_type == value.type;
    return array.type == kArray && index >= 0 && index < array.number && fits;
  }

  bool access_field(Frame& frame, uint8_t opcode) {
    const size_t constant = field_constants_.at(frame.take_little_endian());
    const auto field = std::ranges::find(fields_, pool_.signature_of_member(constant), &VmField::signature);
    const bool is_static = opcode == kGetStatic || opcode == kPutStatic;
    if (!is_own(constant) || field == fields_.end() || field->flags.is_static() != is_static) return false;
    const size_t slots = slots_of(field->signature);
    if (opcode == kGetStatic) return frame.push(statics_[field->index], slots);
    const Value value = frame.pop(slots);
    // A field that is narrower than an int may not keep the number.
    if (is_static) statics_[field->index] = value.type.empty() ? Value{} : value;
    const bool may_write =
        !field->flags.is_final() || frame.method.signature().name.text() == (is_static ? "<clinit>" : "<init>");
    return may_write && (is_static || !frame.pop().type.empty());
  }

  bool call(Frame& frame, bool is_static) {
    const size_t constant = method_constants_.at(frame.take_little_endian());
    const Signature signature = pool_.signature_of_member(constant);
    if (!pool_.has(constant, ConstantPool::Tag::kMethod) || (!is_static && signature.name.text() != "<init>"))
      return false;
    const size_t named = pool_.class_of_member(constant);
    const bool is_of_jdk = !is_static && is_harmless_constructor(named, signature.descriptor.text());
    if (!is_of_jdk && (!is_own(constant) || type_.flags().is_interface())) return false;
    const std::span<const VmMethod> methods = (is_of_jdk ? VmClass(pool_.resolved_class(named)) : type_).methods();
    const auto method = std::ranges::find(methods, signature, &VmMethod::signature);
    if (method == methods.end() || method->flags().is_static() != is_static || method->bytecode().empty()) return false;
    std::vector<Value> parameters(frame.stack.end() - method->parameter_size(), frame.stack.end());
    frame.stack.resize(frame.stack.size() - parameters.size());
    if (!is_of_jdk) frames_.push_back({*method, std::move(parameters)});
    return true;
  }

  [[nodiscard]] bool is_own(size_t member) const {
    return pool_.class_name(pool_.class_of_member(member)) == type_.name();
  }

  VmClass type_;
  ConstantPool pool_;
  std::vector<VmField> fields_;
  std::map<uint16_t, size_t> field_constants_;
  std::map<uint16_t, size_t> method_constants_;
  std::map<uint16_t, Value> statics_;
  std::vector<Frame> frames_;
  int32_t elements_ = 0;
};

}  // namespace

// The JVM registers each new object whose class has a finalizer.
bool has_pure_initializer(VmClass type) {
  if (!CachedReference::kIsSupported) return false;
  const std::span<const VmMethod> methods = type.methods();
  const auto find = [&methods](std::string_view name) {
    return std::ranges::find(methods, name, [](VmMethod method) { return method.signature().name.text(); });
  };
  const auto initializer = find("<clinit>");
  return initializer != methods.end() && find("finalize") == methods.end() && DryRun(type).is_harmless(*initializer);
}

}  // namespace zygote
