#pragma once

// Maps structs to JSON objects and back from one list of fields:
//
//   constexpr void describe(auto& field, KillRequest& request) {
//     field("pid", request.pid);
//     field("signal", request.signal);
//   }
//
// `field.flatten(member)` puts the fields of a nested struct into the outer object. If a struct is ever written and its
// describe() leaves out a member, the build fails. An enum needs a function `enum_names(Enum)` instead of describe().
// Each alternative of a variant also needs `type_name(const Alternative&)`.
//
// If a struct has a function `shorthand()`, a plain string may stand for it, and is read into the member that this
// returns.
//
// A string may hold any bytes, and one that is not UTF-8 is written as {"hex": "..."}.
//
// This header is slow to compile, so include it in few files.

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <boost/pfr/tuple_size.hpp>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace zygote::json {

using Value = nlohmann::json;

// A value of the wrong kind, or an unknown key.
class FieldError : public Error {
 public:
  explicit FieldError(const std::string& problem) : Error(problem), problem_(problem) {}
  // Makes the error that `inner` is for the enclosing object, which holds the bad value under `key`.
  FieldError(const std::string& key, const FieldError& inner);
  // Returns the keys that lead to the bad value, with the outermost first.
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }

 private:
  std::vector<std::string> keys_;
  std::string problem_;
};

// Throws Error for malformed text, and for text that nests too deeply or has too many values.
Value parse(std::string_view text);
std::string print(const Value& value);
Value from_bytes(const std::string& bytes);
std::string to_bytes(const Value& value);

// A field that can be read but not written. Its value is a string, a whole number or a list of these. Each item is
// passed as text to `take`, which may throw Error.
struct EachText {
  std::function<void(const std::string&)> take;
  void read(const Value& source) const;
};

enum class Defaults { kOmit, kWrite };
enum class UnknownKeys { kRefuse, kIgnore };

template <class T>
Value write(const T& value, Defaults defaults);
template <class T>
void read(const Value& source, T& value, UnknownKeys unknown);
template <class... Alternatives>
Value write_variant(const std::variant<Alternatives...>& variant, Defaults defaults);
template <class... Alternatives>
void read_variant(Value object, std::variant<Alternatives...>& variant, UnknownKeys unknown);

namespace detail {

template <class T, template <class...> class Template>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

// Counting members only takes their addresses, so the struct need not be one that can be constructed at compile time.
template <class T>
union Unconstructed {
  constexpr Unconstructed() : nothing() {}
  constexpr ~Unconstructed() {}  // NOLINT(modernize-use-equals-default): the default would be deleted

  char nothing;
  T value;
};

struct MemberCounter {
  size_t count = 0;

  constexpr void operator()(const char* /*key*/, const auto& /*value*/) { ++count; }
  template <class T>
  constexpr void flatten(const T& /*members*/) {
    if (describes_all_members<T>()) ++count;
  }

  template <class T>
  static constexpr bool describes_all_members() {
    MemberCounter counter;
    Unconstructed<T> object;
    describe(counter, object.value);
    return counter.count == boost::pfr::tuple_size_v<T>;
  }
};

struct Writer {
  Value& object;
  Defaults defaults;

  void flatten(auto& members) { describe(*this, members); }

  template <class T>
  void operator()(const char* key, const T& value) const {
    if constexpr (kIs<T, std::optional>) {
      if (value) object[key] = write(*value, defaults);
    } else {
      object[key] = write(value, defaults);
    }
  }
};

template <class T>
Value write_members(const T& value, Defaults defaults) {
  static_assert(MemberCounter::describes_all_members<T>(), "describe() must name every member of the struct");
  Value object = Value::object();
  Writer writer{object, defaults};
  describe(writer, const_cast<T&>(value));
  return object;
}

// A reader starts from T{}, so only the members that differ from it are written. An older reader thus meets a new key
// only if the writer uses that feature.
template <class T>
Value write_changed_members(const T& value) {
  static const Value unchanged = write_members(T{}, Defaults::kOmit);
  Value object = write_members(value, Defaults::kOmit);
  std::erase_if(object.get_ref<Value::object_t&>(), [](const auto& member) {
    const auto found = unchanged.find(member.first);
    return found != unchanged.end() && *found == member.second;
  });
  return object;
}

template <class T>
void read_member(const std::string& key, const Value& source, T& value, UnknownKeys unknown) {
  try {
    read(source, value, unknown);
  } catch (const FieldError& error) {
    throw FieldError(key, error);
  }
}

// Reads the one field that is named `key`.
struct Reader {
  const std::string& key;
  const Value& source;
  UnknownKeys unknown;
  bool found = false;

  void flatten(auto& members) { describe(*this, members); }

  template <class T>
  void operator()(std::string_view name, T& value) {
    if (name != key) return;
    found = true;
    read_member(key, source, value, unknown);
  }
};

inline void expect(bool holds, std::string_view expected) {
  if (!holds) throw FieldError(concat("expected ", expected));
}

template <std::integral T>
T read_integer(const Value& source) {
  const bool fits = source.is_number_unsigned() ? std::in_range<T>(source.get<uint64_t>())
                                                : source.is_number_integer() && std::in_range<T>(source.get<int64_t>());
  if (fits) return source.get<T>();
  throw FieldError(
      concat("expected a whole number from ", std::numeric_limits<T>::min(), " to ", std::numeric_limits<T>::max()));
}

template <class Enum>
Enum read_enum(const Value& source) {
  std::vector<std::string> choices;
  for (const auto& [value, name] : enum_names(Enum{})) {
    if (source.is_string() && source.get_ref<const std::string&>() == name) return value;
    choices.emplace_back(name);
  }
  throw FieldError(concat("expected one of ", join(choices, ", ")));
}

template <class T>
void read_object(const Value& source, T& value, UnknownKeys unknown) {
  if constexpr (requires { value.shorthand(); }) {
    if (source.is_string()) return read(source, value.shorthand(), unknown);
  }
  expect(source.is_object(), "an object");
  for (const auto& [key, member] : source.get_ref<const Value::object_t&>()) {
    if constexpr (kIs<T, std::map>) {
      read_member(key, member, value[key], unknown);
    } else {
      Reader reader{key, member, unknown};
      describe(reader, value);
      if (!reader.found && unknown == UnknownKeys::kRefuse) throw FieldError(key, FieldError("unknown key"));
    }
  }
}

}  // namespace detail

template <class T>
Value write(const T& value, Defaults defaults) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else if constexpr (std::is_same_v<T, std::string>) {
    return from_bytes(value);
  } else if constexpr (std::is_enum_v<T>) {
    const auto names = enum_names(value);
    return std::ranges::find_if(names, [value](const auto& entry) { return entry.first == value; })->second;
  } else if constexpr (detail::kIs<T, std::vector>) {
    Value array = Value::array();
    for (const auto& element : value) array.push_back(write(element, defaults));
    return array;
  } else if constexpr (detail::kIs<T, std::variant>) {
    return write_variant(value, defaults);
  } else {
    return defaults == Defaults::kOmit ? detail::write_changed_members(value) : detail::write_members(value, defaults);
  }
}

template <class T>
void read(const Value& source, T& value, UnknownKeys unknown) {
  if constexpr (std::is_same_v<T, bool>) {
    detail::expect(source.is_boolean(), "true or false");
    value = source.get<bool>();
  } else if constexpr (std::is_integral_v<T>) {
    value = detail::read_integer<T>(source);
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = to_bytes(source);
  } else if constexpr (std::is_same_v<T, EachText>) {
    value.read(source);
  } else if constexpr (std::is_enum_v<T>) {
    value = detail::read_enum<T>(source);
  } else if constexpr (detail::kIs<T, std::optional>) {
    value.reset();
    if (!source.is_null()) read(source, value.emplace(), unknown);
  } else if constexpr (detail::kIs<T, std::variant>) {
    read_variant(source, value, unknown);
  } else if constexpr (detail::kIs<T, std::vector>) {
    detail::expect(source.is_array(), "a list");
    value.clear();
    for (const Value& element : source) read(element, value.emplace_back(), unknown);
  } else {
    detail::read_object(source, value, unknown);
  }
}

// Returns the number of the line, counting from 1, that has the error's innermost key.
size_t line_of(std::string_view text, const FieldError& error);

// Reads a file that a person wrote. Throws Error giving the file, line and key.
template <class T>
void read_document(const std::string& path, std::string_view text, T& value) {
  try {
    read(parse(text), value, UnknownKeys::kRefuse);  // the parser skips a byte-order mark
  } catch (const FieldError& error) {
    throw Error(concat(path, ": line ", line_of(text, error), ": ", error.what()));
  } catch (const Error& error) {
    throw Error(concat(path, ": ", error.what()));
  }
}

// A variant is written as the object of its current alternative, with that alternative's name under the key "type".
template <class... Alternatives>
Value write_variant(const std::variant<Alternatives...>& variant, Defaults defaults) {
  return std::visit(
      [defaults](const auto& alternative) {
        Value object = write(alternative, defaults);
        object["type"] = type_name(alternative);
        return object;
      },
      variant);
}

template <class... Alternatives>
void read_variant(Value object, std::variant<Alternatives...>& variant, UnknownKeys unknown) {
  detail::expect(object.is_object() && object["type"].is_string(), "an object with a \"type\"");
  const auto type = object["type"].get<std::string>();
  object.erase("type");
  const bool known =
      ((type == type_name(Alternatives{}) && (read(object, variant.template emplace<Alternatives>(), unknown), true)) ||
       ...);
  if (!known) throw FieldError(concat("unknown type \"", printable(type.substr(0, 64)), '"'));
}

}  // namespace zygote::json
