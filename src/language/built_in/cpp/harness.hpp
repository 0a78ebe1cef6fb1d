// Gives a C++ entry its arguments, and spells its answer.
//
// It knows a container by what that can do, so it needs no header that the typing does not.

#include "channel.hpp"

#include <type_traits>

namespace judge {

template <class T> using Plain = std::remove_cv_t<std::remove_reference_t<T>>;

// The type of the one parameter of a function's type.
template <class T> Plain<T> parameter_of(void (*)(T));
template <class Function> using Declared = decltype(judge::parameter_of(static_cast<Function *>(nullptr)));

// For a call that is only checked.
template <class T> T &any();

template <class T, class... Others> constexpr bool is_among = (std::is_same_v<Plain<T>, Others> || ...);
template <class T> constexpr bool is_integer = std::is_integral_v<T> || is_among<T, __int128, unsigned __int128>;
template <class T>
constexpr int character_size = is_among<T, char, unsigned char, wchar_t, char16_t, char32_t> ? sizeof(T) : 0;

inline bool is_number(const Value &value) { return __builtin_strchr("ifTF", value.tag); }

// A value that does not fit its type is never cast.
template <class T> void take(T &to, const Value &value) {
  if constexpr (is_integer<T>) {
    Value codes = value.tag == 's' ? judge::items(value, sizeof(T)) : Value{'[', 1, "", &value};
    if (codes.size != 1) misfit();
    __int128 number = integer(*codes.items);
    to = T(number);
    if (to != number && !(codes.items->tag == 'c' && sizeof(T) == 1)) misfit();
  } else if constexpr (std::is_floating_point_v<T>) {
    to = T(real(value));
  } else if constexpr (std::is_pointer_v<T> && !std::is_void_v<std::remove_pointer_t<T>>) {
    using Item = std::remove_cv_t<std::remove_pointer_t<T>>;
    bool is_lone = is_number(value);
    if (value.tag == 'N' || (value.tag == 'i' && previous_end())) {
      to = static_cast<T>(value.tag == 'N' ? nullptr : previous_end());
      return;
    }
    Value all = is_lone ? Value{'[', 1, "", &value} : judge::items(value, character_size<Item>);
    Item *start = static_cast<Item *>(allocate(all.size, sizeof(Item)));
    for (long at = 0; at < all.size; at++) judge::take(start[at], all.items[at]);
    to = start;
  } else if constexpr (requires { to.str(); }) {
    if (value.size > 0) misfit();
  } else if constexpr (requires { to.has_value(); }) {
    if (value.tag != 'N') judge::take(to.emplace(), value);
  } else if constexpr (requires { to.remove_prefix(1); }) {
    to = T(value.text, judge::items(value, 1).size);
  } else if constexpr (requires { to.first; to.second; }) {
    if (judge::items(value, 0).size != 2) misfit();
    judge::take(to.first, value.items[0]), judge::take(to.second, value.items[1]);
  } else if constexpr (requires { typename T::mapped_type; }) {
    for (long at = 0, count = judge::items(value, 0).size; at < count; at++) {
      typename T::key_type key{};
      if (judge::items(value.items[at], 0).size != 2) misfit();
      judge::take(key, value.items[at].items[0]), judge::take(to[key], value.items[at].items[1]);
    }
  } else if constexpr (requires { to.insert(to.end(), *to.begin()); }) {
    Value all = judge::items(value, character_size<typename T::value_type>);
    for (long at = 0; at < all.size; at++) {
      typename T::value_type item{};
      judge::take(item, all.items[at]);
      to.insert(to.end(), item);
    }
  } else if constexpr (std::is_array_v<T> || requires { to[0]; to.size(); }) {
    Value all = judge::items(value, character_size<decltype(to[0])>);
    if constexpr (requires { to.resize(1); }) to.resize(all.size);
    long count = 0;
    for (auto &item : to) judge::take(item, count < all.size ? all.items[count++] : (misfit(), value));
    if (count != all.size) misfit();
  } else if constexpr (requires { tuple_cat(to); }) {
    auto each = [&](auto &...items) {
      long at = 0;
      if (judge::items(value, 0).size != sizeof...(items)) misfit();
      (judge::take(items, value.items[at++]), ...);
    };
    apply(each, to);
  } else if (value.tag != 'N') {
    misfit();
  }
}

template <class T> void give(const T &answer);

template <class Iterator> void give_all(const char *opener, Iterator at, Iterator end, bool is_text) {
  if constexpr (character_size<decltype(*at)> > 0) {
    if (is_text) {
      for (put(" s"); at != end; ++at) put_character(*at, sizeof *at);
      return;
    }
  }
  for (put(opener); at != end; ++at) judge::give(*at);
  put(" ]");
}

template <class T> void give(const T &answer) {
  if constexpr (std::is_same_v<T, bool> || requires(T bit) { bit.flip(); !bit; }) {
    put(answer ? " T" : " F");
  } else if constexpr (is_integer<T>) {
    if (character_size<T> && wants_text()) put(" s"), put_character(answer, sizeof answer);
    else if (answer > 0 && __int128(answer) < 0) put_text('x', "a number of more than 127 bits");
    else put_integer(answer);
  } else if constexpr (std::is_floating_point_v<T>) {
    put_real(answer);
  } else if constexpr (std::is_null_pointer_v<T>) {
    put_text('N', "nullptr");
  } else if constexpr (std::is_array_v<T>) {
    if constexpr (character_size<decltype(*answer)> > 0) judge::give(+answer);
    else judge::give_all(" [", answer, answer + std::extent_v<T>, false);
  } else if constexpr (std::is_pointer_v<T> && requires { answer + 1; sizeof *answer; } && !is_among<T, void *>) {
    long count = count_at(answer);
    if constexpr (character_size<decltype(*answer)> > 0) {
      if (answer && (wants_text() || count < 0)) for (count = 0; answer[count];) count++;
    }
    if (!answer) put_text('N', "nullptr");
    else if (count < 0) put_text('x', "a pointer to an array of unknown length");
    else judge::give_all(" [", answer, answer + count, wants_text() || count_at(answer) < 0);
  } else if constexpr (requires { answer.str(); }) {
    judge::give(answer.str());
  } else if constexpr (requires { answer.quot; answer.rem; }) {
    put(" ["), judge::give(answer.quot), judge::give(answer.rem), put(" ]");
  } else if constexpr (requires { answer.has_value(); *answer; }) {
    answer ? judge::give(*answer) : put_text('N', "nullopt");
  } else if constexpr (requires { answer.first; answer.second; }) {
    put(" ["), judge::give(answer.first), judge::give(answer.second), put(" ]");
  } else if constexpr (requires { answer.begin() != answer.end(); }) {
    constexpr bool is_map = requires { typename T::mapped_type; };
    constexpr bool is_set = requires(T set) { typename T::key_type; set.insert(*set.begin()).second; };
    bool is_text = !is_set && (wants_text() || requires { answer.substr(); });
    judge::give_all(is_map ? " <" : is_set ? " {" : " [", answer.begin(), answer.end(), is_text);
  } else if constexpr (requires { answer.sum(); answer[0]; }) {
    put(" [");
    for (long at = 0; at < long(answer.size()); at++) judge::give(answer[at]);
    put(" ]");
  } else if constexpr (requires { tuple_cat(answer); }) {
    put(" ["), apply([](auto &...items) { (judge::give(items), ...); }, answer), put(" ]");
  } else {
    put_text('x', "a value of a type that cannot hold the answer");
  }
}

template <class T> void finish(const T &answer) {
  judge::give(answer);
  if constexpr (std::is_scalar_v<T> && requires { !answer; }) put_truth(!!answer);
}

template <class T> struct Argument {
  T judge_value{};
  bool is_answer, is_lone;

  Argument() {
    const Value &value = next_argument(is_answer);
    is_lone = is_number(value);
    judge::take(judge_value, value);
  }

  void show() {
    if (!is_answer) return;
    if constexpr (std::is_pointer_v<T> && std::is_arithmetic_v<std::remove_pointer_t<T>>) {
      if (is_lone) return judge::finish(*judge_value);
    }
    judge::finish(judge_value);
  }
};

// A comma before this takes a result, and lets `void` pass.
struct Result {};
template <class T> void operator,(T &&result, Result) {
  if (wants_result()) judge::finish(result);
}

} // namespace judge
