// Lays values out as C types, and spells what lies in memory as values.

#include "channel.h"

// A kind stands for a C type: its size, these flags, and POINTER for each `*`. That of `void` is 0.
enum { SIZE = 15, UNSIGNED = 16, REAL = 32, POINTER = 64, UNKNOWN = -1 };

static Node *styles;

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
  size_t size = weight(value) * 8;
  bool is_own = value->tag == 's' && has_style("malloc");
  // Memory that is not mapped on its own has an address that fits an `int`.
  if (is_own) mallopt(M_MMAP_MAX, 0);
  char *start = is_own ? calloc(size, 1) : allocate(&arguments, size + slack), *at = start;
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
