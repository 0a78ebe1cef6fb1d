// What the harness's templates need of channel.cpp. It has no header, so it costs no time to compile.

namespace judge {

// A value of a request. `tag` is the first character of its token.
struct Value {
  char tag;
  // The number of its items, or of its bytes if it is a string.
  long size;
  const char *text;
  const Value *items;
};

// Answers the judge's requests with the call that has this number.
void serve(void (**calls)(), const char *number);

// The next argument. `is_answer` is set if the answer is to be left in it.
const Value &next_argument(bool &is_answer);
// Waits for the judge, if the arguments were to be read before the clock starts.
void start();
bool wants_result();
// A `char` is a number too, so the answer's type says which is meant.
bool wants_text();

[[noreturn]] void misfit();
__int128 integer(const Value &value);
double real(const Value &value);
// The items of a list, or the codes of a string for characters of this size. That is 0 for other types.
Value items(const Value &value, int character_size);

// Zeroed memory for an array, with room to grow. It lasts until the next call.
void *allocate(long count, long size);
// The number of items at an address that `allocate` has given, or -1.
long count_at(const void *start);
// The end of the argument before this one, if that is an array.
void *previous_end();

void put(const char *token);
void put_text(char tag, const char *text);
void put_integer(__int128 number);
void put_real(double number);
// Adds to the string that `put(" s")` has started.
void put_character(long code, int size);
void put_truth(bool is_truthy);

} // namespace judge
