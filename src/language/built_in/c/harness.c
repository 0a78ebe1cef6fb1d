// Calls a C entry as the judge asks. The protocol is in docs/harnesses.md.
//
// A value is laid out by the type that its parameter declares. An `int` that is given a list or a
// string holds its address, so all arguments lie in the first 2 GiB.

#include "values.h"

enum { REPLIED = 73, MAX_FUNCTIONS = 4096, WORDS = 32, REALS = 8 };

// What a parameter holds that is given nothing. An entry may not count on 0.
static const long JUNK = 0x5bd1e995;

typedef struct {
  const char *name, *uses;
  void *address;
  int is_old, is_wide, kind, count, parameters[WORDS];
} Function;

// One argument of the call: a value, a length, the end of an array, or room for the answer.
typedef struct {
  enum { VALUE, LENGTH, END, BUFFER } role;
  Node *value, *type;
  long length;
} Slot;

static Function functions[MAX_FUNCTIONS], *entry;
static int function_count;

void judge_describe(void);

void judge_function(const char *name, const char *uses, void *address, int is_old, int is_wide, int kind) {
  function_count -= function_count == MAX_FUNCTIONS;
  functions[function_count++] = (Function){name, uses, address, is_old, is_wide, kind, 0, {0}};
}

void judge_parameter(int kind) {
  Function *last = &functions[function_count - 1];
  if (last->count < WORDS) last->parameters[last->count++] = kind;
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
  bool is_wide = entry->is_wide;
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
    is_wide |= is_value && is_array(slot.type) && natural(slot.type) % POINTER == 1 && kind > POINTER && (kind & SIZE) == 4;
    if (is_mutated) answer_type = slot.type;
    if (is_mutated || (is_value && !like && is_array(slot.type))) {
      like = slot.value;
      like_kind = natural(slot.type) == natural(answer_type) ? kind : 0;
    }
    if (is_value && length < 0 && slot.value->tag == 'i') length = atol(slot.value->text);
  }
  if (has_style("through-pointer") && !watched) give_up("misfit", "it takes no pointer to a number");
  int kind = watched_kind == UNKNOWN ? entry->kind : watched_kind;
  if (has_style("as-chars")) {
    if (watched || kind < POINTER || kind % POINTER != 4) give_up("misfit", "it returns no `int*`");
    // As bytes, a wide string would pass for its first character.
    if (is_wide) give_up("misfit", "its strings are wide");
    kind = kind > 2 * POINTER ? kind - 4 + 1 : natural(answer_type);
  }
  if (is_held) put("ready"), pause_line();

  if (getenv("JUDGE_UNBUFFERED")) fflush(stdout), setvbuf(stdout, NULL, _IONBF, 0);
  long result = invoke(words, reals, real_count > 0);
  if (atol(terms->text) >= 0) give_up("unfit", "a value, where the terms must be printed");

  length = has_style("zero-ended") ? -1 : like ? like->count : length;
  if (has_style("returned-length")) {
    if (!watched || !entry->kind || result < 0 || result > SLACK) give_up("unfit", "no length");
    length = result;
  }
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
