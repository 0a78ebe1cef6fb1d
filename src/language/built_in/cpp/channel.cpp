// Reads the judge's requests, and writes replies. The protocol is in docs/harnesses.md.
//
// The entry may define its own `read` or `write`, so the channel is used through system calls.

#include "channel.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <iostream>
#include <map>
#include <string>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace judge {
namespace {

const int CHANNEL = 3;
// The room after an argument's array, and after one within that.
const long SLACK = 1 << 20, INNER_SLACK = 64;

struct Misfit {};

// All that one call needs.
struct Request {
  std::string line, reply;
  std::deque<std::vector<Value>> lists;
  std::vector<Value> arguments;
  std::map<const void *, long> arrays;
  long taken = 0, place = -1;
  void *end = nullptr, *previous_end = nullptr;
  bool is_held = false, wants_truth = false, wants_text = false, is_endless = false, has_no_input = false;

  ~Request() {
    for (auto &array : arrays) free(const_cast<void *>(array.first));
  }
} *request;

std::string exchange(std::string line) {
  std::cout.flush(), fflush(stdout);
  line += '\n';
  for (size_t sent = 0; sent < line.size();) {
    long count = syscall(SYS_write, CHANNEL, &line[sent], line.size() - sent);
    if (count < 0 && errno != EINTR) _exit(1);
    sent += count > 0 ? count : 0;
  }
  static char piece[1 << 16];
  for (line.clear(); line.empty() || line.back() != '\n';) {
    long count = syscall(SYS_read, CHANNEL, piece, sizeof piece);
    if (count == 0 || (count < 0 && errno != EINTR)) _exit(0);
    line.append(piece, count > 0 ? count : 0);
  }
  return line;
}

Value keep(char tag, std::vector<Value> items) {
  auto &kept = request->lists.emplace_back(std::move(items));
  return {tag, long(kept.size()), "", kept.data()};
}

// Reads values up to a closing bracket or the end.
Value parse(char **line, char tag) {
  std::vector<Value> found;
  for (char *token; (token = strsep(line, " \n")) && *token && *token != ']';) {
    char *text = token + 1;
    if (strchr("[({<", *token)) {
      found.push_back(parse(line, *token));
    } else if (strchr("sy", *token)) {
      long size = strlen(text) / 2;
      for (long at = 0; at < size; at++) {
        char digits[] = {text[at * 2], text[at * 2 + 1], 0};
        text[at] = char(strtol(digits, nullptr, 16));
      }
      text[size] = 0;
      found.push_back({'s', size, text, nullptr});
      if (*token == 'y') found.back() = items(found.back(), 1);
    } else {
      while (text) found.push_back({strchr("Ib", *token) ? 'i' : *token, 0, strsep(&text, ","), nullptr});
    }
  }
  return keep(tag, std::move(found));
}

bool has_text(const Value &type) {
  bool found = false;
  for (auto name : {"string", "char", "grid"}) found |= !strcmp(type.text, name);
  for (long at = 0; type.items && at < type.size; at++) found |= has_text(type.items[at]);
  return found;
}

// The reply to the request.
std::string answer(void (*call)()) {
  char *rest = &request->line[0];
  request->is_held = !strcmp(strsep(&rest, " "), "hold");
  Value all = parse(&rest, '[');
  const Value *wishes = all.items[0].items;
  request->place = atol(wishes[0].text), request->is_endless = atol(wishes[1].text) >= 0;
  request->wants_truth = wishes[2].tag == 'T', request->wants_text = has_text(wishes[3]);
  request->has_no_input = wishes[4].size == 0;
  for (const Value *group = all.items + 1; group < all.items + all.size; group++) {
    request->arguments.insert(request->arguments.end(), group->items, group->items + group->size);
  }
  if (request->is_endless) setvbuf(stdout, nullptr, _IONBF, 0), std::cout << std::unitbuf;
  auto ended = [](const char *verb, std::string message) {
    request->reply = verb;
    put_text('x', message.c_str());
    return request->reply;
  };
  try {
    call();
  } catch (Misfit) {
    return ended("misfit", "an argument does not fit the type of its parameter");
  } catch (std::exception &thrown) {
    return ended("error", std::string("it threw an exception\n  what():  ") + thrown.what());
  } catch (...) {
    return ended("error", "it threw");
  }
  if (request->is_endless) return ended("value", "a value, where the terms must be printed");
  return request->reply.empty() ? ended("value", "no result") : "value" + request->reply;
}

} // namespace

void serve(void (**calls)(), const char *number) {
  for (std::string reply = "ready";;) {
    Request next;
    request = &next;
    next.line = exchange(std::move(reply));
    reply = answer(calls[atoi(number)]);
  }
}

const Value &next_argument(bool &is_answer) {
  is_answer = request->taken == request->place;
  bool follows_list = request->taken > 0 && request->arguments[request->taken - 1].tag == '[';
  request->previous_end = follows_list && !is_answer ? request->end : nullptr;
  request->end = nullptr;
  return request->arguments.at(request->taken++);
}

void start() {
  if (request->is_held) exchange("ready");
}

bool wants_result() { return request->place < 0; }
bool wants_text() { return request->wants_text; }
void misfit() { throw Misfit(); }

__int128 integer(const Value &value) {
  if (value.tag == 'c') return value.size;
  // None is given for an unused argument too, where it is the only one of a call with no input.
  if (strchr("TF", value.tag) || (value.tag == 'N' && request->has_no_input)) return value.tag == 'T';
  if (value.tag != 'i') misfit();
  __int128 number = 0;
  int sign = *value.text == '-' ? -1 : 1;
  for (const char *digit = value.text + (sign < 0); *digit; digit++) {
    if (__builtin_mul_overflow(number, 10, &number)) misfit();
    if (__builtin_add_overflow(number, sign * (*digit - '0'), &number)) misfit();
  }
  return number;
}

double real(const Value &value) { return strchr("if", value.tag) ? atof(value.text) : double(integer(value)); }

Value items(const Value &value, int character_size) {
  if (strchr("[({<", value.tag)) return value;
  if (value.tag != 's' || !character_size) misfit();
  std::vector<Value> codes;
  for (const char *text = value.text; text < value.text + value.size;) {
    long code = (unsigned char)*text++;
    int more = character_size == 1 || code < 0xc0 ? 0 : code < 0xe0 ? 1 : code < 0xf0 ? 2 : 3;
    if (more) code &= 0x3f >> more;
    while (more--) code = code << 6 | (*text++ & 0x3f);
    codes.push_back({'c', code, "", nullptr});
  }
  return keep('[', std::move(codes));
}

void *allocate(long count, long size) {
  // An argument's own array is made before those within it.
  char *start = static_cast<char *>(calloc(count * size + (request->end ? INNER_SLACK : SLACK), 1));
  request->arrays[start] = count;
  if (!request->end) request->end = start + count * size;
  return start;
}

long count_at(const void *start) { return request->arrays.count(start) ? request->arrays[start] : -1; }
void *previous_end() { return request->previous_end; }
void put(const char *token) { request->reply += token; }

void put_text(char tag, const char *text) {
  for (request->reply += {' ', tag}; *text; text++) put_character(*text, 1);
}

void put_integer(__int128 number) {
  char digits[48] = {}, *start = digits + sizeof digits - 1;
  put(number < 0 ? " i-" : " i");
  do *--start = char('0' + abs(int(number % 10)));
  while (number /= 10);
  put(start);
}

void put_real(double number) {
  char digits[48];
  snprintf(digits, sizeof digits, " f%.17g", number);
  put(digits);
}

void put_character(long code, int size) {
  auto put_byte = [](long byte) { request->reply += {"0123456789abcdef"[byte >> 4 & 15], "0123456789abcdef"[byte & 15]}; };
  int more = size == 1 || code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  put_byte(size > 1 && (code < 0 || code > 0x10ffff) ? 0xff : more ? 0xff80 >> more | code >> 6 * more : code);
  while (more--) put_byte(0x80 | (code >> 6 * more & 0x3f));
}

void put_truth(bool is_truthy) {
  if (request->wants_truth) put(is_truthy ? " T" : " F");
}

} // namespace judge
