// Calls a C entry as the judge asks. The protocol is in docs/harnesses.md.
//
// A value is laid out by the type that its parameter declares. An `int` that is given a list or a
// string holds its address, so all arguments lie in the first 2 GiB. The entry may define its own
// `read` or `write`, so the channel is used through system calls.

#define _GNU_SOURCE
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef MAP_32BIT
#define MAP_32BIT 0
#endif

enum { CHANNEL = 3, PART = 1 << 14, REPLIED = 73, MAX_FUNCTIONS = 4096, WORDS = 32, REALS = 8 };

// The room after an argument, in which an answer may grow.
enum { SLACK = 1 << 20, REGION = 1 << 29 };

// A kind stands for a C type: its size, these flags, and POINTER for each `*`. That of `void` is 0.
enum { SIZE = 15, UNSIGNED = 16, REAL = 32, POINTER = 64, UNKNOWN = -1 };

// What a parameter holds that is given nothing. An entry may not count on 0.
static const long JUNK = 0x5bd1e995;

// A value of a request. `tag` is the first character of its token.
typedef struct Node {
  char tag, *text;
  long count;
  struct Node *first, *next;
} Node;

typedef struct {
  const char *name, *uses;
  void *address;
  int is_old, kind, count, parameters[WORDS];
} Function;

typedef struct {
  char *start, *free;
} Region;

// One argument of the call: a value, a length, the end of an array, or room for the answer.
typedef struct {
  enum { VALUE, LENGTH, END, BUFFER } role;
  Node *value, *type;
  long length;
} Slot;

static Function functions[MAX_FUNCTIONS], *entry;
static int function_count;
static Region own, arguments;
static Node *styles;
static char reply[PART * 2];
static size_t replied;
static bool in_parts;
static sigjmp_buf early_end;

void judge_describe(void);

void judge_function(const char *name, const char *uses, void *address, int is_old, int kind) {
  function_count -= function_count == MAX_FUNCTIONS;
  functions[function_count++] = (Function){name, uses, address, is_old, kind, 0, {0}};
}

void judge_parameter(int kind) {
  Function *last = &functions[function_count - 1];
  if (last->count < WORDS) last->parameters[last->count++] = kind;
}

static void transmit(void) {
  fflush(stdout);
  for (size_t sent = 0; sent < replied;) {
    ssize_t count = syscall(SYS_write, CHANNEL, reply + sent, replied - sent);
    if (count < 0 && errno != EINTR) _exit(1);
    sent += count > 0 ? count : 0;
  }
  replied = 0;
}

static void put(const char *format, ...) {
  if (replied > sizeof reply - 64) transmit();
  va_list values;
  va_start(values, format);
  replied += vsnprintf(reply + replied, 64, format, values);
  va_end(values);
}

static void put_text(char tag, const char *text) {
  for (put(" %c", tag); *text; text++) put("%02x", (unsigned char)*text);
}

// Ends a request early. What is spelled of an answer by then is dropped.
static _Noreturn void give_up(const char *verb, const char *message) {
  replied = 0;
  put("%s", verb);
  put_text('x', message);
  siglongjmp(early_end, 1);
}

static void on_fault(int signal) {
  (void)signal;
  give_up("unfit", "an address that holds no answer");
}

static void *allocate(Region *region, size_t size) {
  if (size > (size_t)(region->start + REGION - region->free)) give_up("misfit", "it is too large");
  void *place = region->free;
  region->free += (size + 15) & ~15UL;
  return place;
}

static void clear(Region *region) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (region == &own ? 0 : MAP_32BIT);
  void *hint = region == &own ? NULL : (void *)(1L << 30);
  if (!region->start) region->start = mmap(hint, REGION, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (region->start == MAP_FAILED) abort();
  madvise(region->start, REGION, MADV_DONTNEED);
  region->free = region->start;
}

static char *receive(void) {
  char *line = own.free, *end = line;
  while (end == line || end[-1] != '\n') {
    ssize_t count = syscall(SYS_read, CHANNEL, end, own.start + REGION - 1 - end);
    if (count == 0 || (count < 0 && errno != EINTR)) _exit(0);
    end += count > 0 ? count : 0;
  }
  return allocate(&own, end - line + 1);
}

// Ends the line, and waits to be told to go on.
static void pause_line(void) {
  put("\n");
  transmit();
  receive();
}

// Reads values up to a closing bracket or the end.
static Node *parse(char **line, char tag) {
  Node *list = allocate(&own, sizeof(Node)), **last = &list->first;
  list->tag = tag;
  for (char *token; (token = strsep(line, " \n")) && *token && *token != ']';) {
    char *rest = token + 1;
    do {
      Node *item = strchr("[({<", *token) ? parse(line, *token) : allocate(&own, sizeof(Node));
      item->tag = *token == 'I' || *token == 'b' ? 'i' : *token;
      item->text = strsep(&rest, ",");
      for (char *digits = item->text; strchr("sy", *token) && *digits; digits += 2) {
        item->text[item->count++] = strtol((char[]){digits[0], digits[1], 0}, NULL, 16);
      }
      if (strchr("sy", *token)) item->text[item->count] = 0;
      *last = item, last = &item->next, list->count++;
    } while (rest);
  }
  return list;
}

static bool has_style(const char *name) {
  Node *style = styles->first;
  while (style && strcmp(style->text, name)) style = style->next;
  return style;
}

// A type is a list of its name and the types within it.
static bool is(Node *type, const char *name) { return !strcmp(type->first->text, name); }
static Node *present(Node *type) { return is(type, "maybe") ? type->first->next : type; }
static bool has_length(Node *type) { return present(type)->count > 1 && !is(present(type), "tuple"); }
static bool is_array(Node *type) { return present(type)->count > 1 || is(present(type), "string"); }

static Node *type_named(const char *text) {
  char *line = strcpy(allocate(&own, strlen(text) + 1), text);
  return parse(&line, '[');
}

// The kind in which a value goes where none is declared.
static int natural(Node *type) {
  type = present(type);
  if (type->count > 1) return natural(type->first->next) + POINTER;
  if (is(type, "string") || is(type, "grid")) return 1 + POINTER;
  return is(type, "char") ? 1 : is(type, "float") ? 8 + REAL : is(type, "bigint") ? 8 : 4;
}

static int size_of(int kind) { return kind >= POINTER ? 8 : kind & SIZE; }

// The kind of an array's items.
static int item_kind(int kind, Node *type) {
  return (kind > POINTER ? kind : natural(type)) - POINTER;
}

static long next_character(const char **text) {
  unsigned char first = *(*text)++;
  int more = first < 0xc0 ? 0 : first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
  long code = more ? first & (0x3f >> more) : first;
  while (more--) code = code << 6 | (*(*text)++ & 0x3f);
  return code;
}

static long load(const void *place, int kind) {
  long word = 0;
  int spare = 64 - 8 * size_of(kind);
  memcpy(&word, place, size_of(kind));
  return kind & (UNSIGNED | REAL) || !spare ? word : (long)((unsigned long)word << spare) >> spare;
}

static long real_word(double number, int kind) {
  long word = 0;
  float single = number;
  memcpy(&word, size_of(kind) == 4 ? (void *)&single : &number, size_of(kind));
  return word;
}

// A number as the bits of this kind. One that does not fit is never cast.
static long number_word(Node *value, int kind) {
  const char *text = value->text;
  if (value->tag == 'N') give_up("misfit", "none does not fit a number");
  if (value->tag == 'f' && !(kind & REAL)) give_up("misfit", "a float does not fit an integer");
  if (kind & REAL && strchr("if", value->tag)) return real_word(strtod(text, NULL), kind);
  errno = 0;
  long word = value->tag == 's'   ? next_character(&text)
              : value->tag != 'i' ? value->tag == 'T'
              : kind & UNSIGNED   ? (long)strtoul(text, NULL, 10)
                                  : strtol(text, NULL, 10);
  if (kind & REAL) return real_word(word, kind);
  if (errno || load(&word, kind) != word || (value->tag == 'i' && kind & UNSIGNED && *text == '-')) {
    give_up("misfit", "a number does not fit the type of its parameter");
  }
  return word;
}

// No fewer than the items that a value has, however it is laid out.
static size_t weight(Node *value) {
  size_t sum = value->count + 2;
  for (Node *item = value->first; item; item = item->next) sum += weight(item);
  return sum;
}

static long word_for(Node *value, Node *type, int kind, size_t slack, char **end);

// Writes the items of a list or a string at `*at`. Where they are no pointers, inner lists lie flat.
static void fill(char **at, Node *value, Node *type, int kind) {
  Node *inner = present(type)->first->next;
  const char *text = value->text, *end = text + value->count;
  while (strchr("sy", value->tag) && text < end) {
    bool is_wide = size_of(kind) > 1 && value->tag == 's';
    long word = is_wide ? next_character(&text) : (unsigned char)*text++;
    *at = mempcpy(*at, &word, size_of(kind));
  }
  for (Node *item = value->first; item; item = item->next, inner = inner->next ?: inner) {
    if (is_array(inner) && kind < POINTER && !(kind == 8 && is(inner, "string"))) {
      fill(at, item, inner, kind);
    } else {
      long word = word_for(item, inner, kind, 64, NULL);
      *at = mempcpy(*at, &word, size_of(kind));
    }
  }
}

// The bits that stand for a value in a variable of this kind. `*end` is where its items end.
static long word_for(Node *value, Node *type, int kind, size_t slack, char **end) {
  if (!is_array(type) && kind < POINTER) return number_word(value, kind);
  if (value->tag == 'N') return 0;
  if (kind < POINTER && (kind & REAL || size_of(kind) < 4)) {
    give_up("misfit", "an array does not fit the type of its parameter");
  }
  char *start = allocate(&arguments, weight(value) * 8 + slack), *at = start;
  if (is_array(type)) {
    fill(&at, value, type, item_kind(kind, type));
  } else {
    *(long *)at = word_for(value, type, kind > POINTER ? kind - POINTER : natural(type), 0, NULL);
  }
  if (end) *end = at;
  return (long)start;
}

static void put_character(long code) {
  if (code < 0 || code > 0x10ffff) give_up("unfit", "a number that is no character");
  int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  put("%02lx", more ? (0xff80 >> more & 0xff) | code >> 6 * more : code);
  while (more--) put("%02lx", 0x80 | (code >> 6 * more & 0x3f));
}

static void spell(long word, int kind, Node *type, Node *like, long length);

// Spells the `length` items at `*at`, or with -1 those before a 0. Inner lists are as long as
// those of the argument that the answer is `like`.
static void spell_items(char **at, int kind, Node *type, Node *like, long length) {
  Node *inner = type->first->next, *item = like ? like->first : NULL;
  if (is(type, "tuple")) length = type->count - 1;
  if (length < 0) {
    for (length = 0; load(*at + length * size_of(kind), kind);) length++;
  }
  if (length > 0) load(*at + (length - 1) * size_of(kind), kind);
  put(inner ? " [" : " s");
  for (long index = 0; index < length; index++) {
    if (inner && is_array(inner) && kind < POINTER && !(kind == 8 && is(inner, "string"))) {
      spell_items(at, kind, present(inner), item, item ? item->count : -1);
    } else {
      long word = load(*at, kind);
      *at += size_of(kind);
      if (inner) spell(word, kind, inner, item, item && has_length(inner) ? item->count : -1);
      if (!inner && size_of(kind) == 1) put("%02lx", word & 0xff);
      if (!inner && size_of(kind) > 1) put_character(word);
    }
    if (inner && in_parts && replied > PART && !memcmp(reply, "value", 5)) {
      memcpy(reply, "part ", 5);
      pause_line();
      put("value");
    }
    if (inner) inner = inner->next ?: inner, item = item ? item->next : NULL;
  }
  if (inner) put(" ]");
}

static void spell(long word, int kind, Node *type, Node *like, long length) {
  if (is(present(type), "grid")) {
    type = type_named(kind >= 2 * POINTER ? "s6c697374 [ s737472696e67 ]" : "s737472696e67");
  }
  if (kind == 0 || (!word && (kind >= POINTER || is_array(type)))) {
    put_text('N', kind ? "NULL" : "void");
  } else if (kind == UNKNOWN || (is_array(type) ? kind < POINTER && kind & REAL : kind >= POINTER)) {
    put_text('x', "a value of a type that cannot hold the answer");
  } else if (is_array(type)) {
    type = present(type);
    spell_items(&(char *){(char *)word}, item_kind(kind, type), type, like, type->count > 1 ? length : -1);
  } else if (kind & REAL) {
    float single;
    double number;
    memcpy(&single, &word, 4), memcpy(&number, &word, 8);
    put(" f%.17g", size_of(kind) == 4 ? single : number);
  } else if (is(present(type), "char") && word > 0) {
    put(" s"), put_character(word);
  } else {
    put(kind & UNSIGNED ? " i%lu" : " i%ld", word);
  }
}

// Adds the slots that tell how long an argument is. Gives the next free one.
static Slot *add_lengths(Slot *slot, Node *value, Node *type) {
  Node *row = has_length(type) ? present(type)->first->next : NULL;
  bool is_table = row && (has_length(row) || is(row, "string"));
  Slot height = {LENGTH, value, type, value->count}, width = height;
  if (is_table) width = (Slot){LENGTH, value->first, row, value->first ? value->first->count : 0};
  if (is_table && (has_style("width-height") || has_style("width-only"))) *slot++ = width;
  if (!is_table || !has_style("width-only")) *slot++ = height;
  if (is_table && has_style("height-width")) *slot++ = width;
  return slot;
}

// Puts the arguments in order with their lengths, as the styles say. Gives how many slots they fill.
static int arrange(Slot *slots, Node *group, Node *types, Node *answer_type) {
  Slot *slot = slots;
  bool is_first = has_style("lengths-first"), is_last = has_style("lengths-last");
  bool is_before = has_style("length-before"), has_end = has_style("end-pointer");
  bool is_after = !is_first && !is_last && !is_before && !has_end && !has_style("no-length");
  for (int pass = 0; pass < 3; pass++) {
    for (Node *value = group->first, *type = types->first; value; value = value->next, type = type->next) {
      bool is_list = has_length(type), is_text = is(present(type), "string");
      if (is_list && (pass == 0 ? is_first : pass == 1 ? is_before : is_last)) {
        slot = add_lengths(slot, value, type);
      }
      if (pass != 1) continue;
      if (is_text && has_style("length-string")) slot = add_lengths(slot, value, type);
      *slot++ = (Slot){VALUE, value, type, 0};
      if (is_list ? is_after : is_text && has_style("string-length")) slot = add_lengths(slot, value, type);
      if (is_list && has_end) *slot++ = (Slot){END, value, type, 0};
    }
  }
  if (has_style("buffer")) *slot++ = (Slot){BUFFER, NULL, answer_type, 0};
  return slot - slots;
}

// Integers and floats have registers of their own, so one way to call serves every function.
// As any caller without a prototype does, it leaves 0 where the result goes if there is no float.
#define EIGHT(all, at) all[at], all[at + 1], all[at + 2], all[at + 3], all[at + 4], all[at + 5], all[at + 6], all[at + 7]
#define ALL(words) EIGHT(words, 0), EIGHT(words, 8), EIGHT(words, 16), EIGHT(words, 24)

static long invoke(long *words, double *reals, bool has_reals) {
  if (entry->kind > 0 && entry->kind < POINTER && entry->kind & REAL) {
    double result = ((double (*)())entry->address)(ALL(words), EIGHT(reals, 0));
    return load(&result, entry->kind);
  }
  long (*function)() = entry->address;
  long result = has_reals ? function(ALL(words), EIGHT(reals, 0)) : function(ALL(words));
  return entry->kind > 0 ? load(&result, entry->kind) : 0;
}

static void call(Node *wishes, bool is_held) {
  Node *place = wishes->first, *terms = place->next, *wants_truth = terms->next;
  Node *answer_type = wants_truth->next, *types = answer_type->next, *like = NULL;
  styles = types->next;
  if (!wishes->next || wishes->next->next) give_up("misfit", "a C function is not curried");
  if (wishes->next->count != types->count) give_up("misfit", "a C function takes plain arguments");

  Slot slots[WORDS * 2];
  int count = arrange(slots, wishes->next, types, answer_type), word_count = 0, real_count = 0;
  long words[WORDS], watched = 0, length = -1, argument = 0;
  int watched_kind = UNKNOWN, like_kind = 0;
  double reals[REALS] = {0};
  char *end = NULL;
  for (int at = 0; at < WORDS; at++) words[at] = JUNK;
  for (int at = 0; at < count; at++) {
    Slot slot = slots[at];
    int kind = at < entry->count ? entry->parameters[at] : slot.role == VALUE ? natural(slot.type) : 8;
    if (kind == UNKNOWN) give_up("misfit", "a parameter has a type that no input can be given in");
    if (slot.role == BUFFER && at >= entry->count) give_up("misfit", "it takes no further argument");
    // An old-style definition takes a `float` as a `double`.
    if (entry->is_old && kind == 4 + REAL) kind = 8 + REAL;
    bool is_real = kind < POINTER && kind & REAL;
    long word = slot.role == VALUE    ? word_for(slot.value, slot.type, kind, SLACK, &end)
                : slot.role == END    ? (long)end
                : slot.role == BUFFER ? (long)allocate(&arguments, SLACK * 8)
                : is_real             ? real_word(slot.length, kind)
                                      : slot.length;
    if (is_real ? real_count == REALS : word_count == WORDS) give_up("misfit", "too many arguments");
    if (is_real) memcpy(&reals[real_count++], &word, 8);
    if (!is_real) words[word_count++] = word;

    bool is_value = slot.role == VALUE, is_mutated = is_value && argument++ == atol(place->text);
    bool is_pointed_to = is_value && !is_array(slot.type) && kind >= POINTER && !watched;
    if (is_mutated || slot.role == BUFFER || (is_pointed_to && has_style("through-pointer"))) {
      watched = word, watched_kind = kind;
    }
    if (is_mutated) answer_type = slot.type;
    if (is_mutated || (is_value && !like && is_array(slot.type))) {
      like = slot.value;
      like_kind = natural(slot.type) == natural(answer_type) ? kind : 0;
    }
    if (is_value && length < 0 && slot.value->tag == 'i') length = atol(slot.value->text);
  }
  if (has_style("through-pointer") && !watched) give_up("misfit", "it takes no pointer to a number");
  if (is_held) put("ready"), pause_line();

  if (atol(terms->text) >= 0) fflush(stdout), setvbuf(stdout, NULL, _IONBF, 0);
  long result = invoke(words, reals, real_count > 0);
  if (atol(terms->text) >= 0) give_up("unfit", "a value, where the terms must be printed");

  length = has_style("zero-ended") ? -1 : like ? like->count : length;
  if (has_style("returned-length")) {
    if (!watched || !entry->kind || result < 0 || result > SLACK) give_up("unfit", "no length");
    length = result;
  }
  int kind = watched_kind == UNKNOWN ? entry->kind : watched_kind;
  result = watched_kind == UNKNOWN ? result : watched;
  if (watched && !is_array(answer_type) && !is(present(answer_type), "grid")) {
    kind = kind > POINTER ? kind - POINTER : natural(answer_type);
    result = load((void *)watched, kind);
  }
  // An address that comes back as a number is taken to point to the same as the argument does.
  if (kind > 0 && kind < REAL && like_kind > POINTER && is_array(answer_type)) kind = like_kind;
  struct sigaction catching = {.sa_handler = on_fault, .sa_flags = SA_RESETHAND | SA_NODEFER};
  sigaction(SIGSEGV, &catching, NULL);
  put("value");
  spell(result, kind, answer_type, like, length);
  bool is_zero = kind < POINTER && kind & REAL ? !((unsigned long)result << (65 - 8 * size_of(kind))) : !result;
  if (wants_truth->tag == 'T' && kind > 0) put(is_zero ? " F" : " T");
}

static void list_functions(void) {
  judge_describe();
  put("functions");
  for (Function *function = functions; function < functions + function_count; function++) {
    put(" ["), put_text('s', function->name), put_text('s', function->uses);
    put(" [ i0 i99 i%d F ] ]", function->count);
  }
}

// Puts the reply to one request in `reply`, without the end of its line.
static void answer(char *line) {
  char *verb = strsep(&line, " \n");
  bool is_trial = !strcmp(verb, "try");
  pid_t copy = is_trial ? fork() : 0;
  if (copy) {
    int status = 0;
    waitpid(copy, &status, 0);
    return put(status == REPLIED << 8 ? "" : " stopped");
  }
  in_parts = !is_trial;
  if (sigsetjmp(early_end, 0)) {
    // `give_up` has made the reply.
  } else if (!strcmp(verb, "parse")) {
    put("ready");
  } else if (!strcmp(verb, "load")) {
    list_functions();
  } else if (!strcmp(verb, "pick")) {
    entry = &functions[atoi(line + 1)];
    put("ready");
  } else {
    call(parse(&line, '[')->first, strcmp(verb, "call"));
  }
  signal(SIGSEGV, SIG_DFL);
  if (!in_parts) transmit(), _exit(REPLIED);
}

int main(void) {
  for (put("ready");; answer(receive())) {
    put("\n");
    transmit();
    clear(&own), clear(&arguments);
  }
}
