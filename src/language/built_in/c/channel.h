// Reads the judge's requests, and writes replies.
//
// The entry may define its own `read` or `write`, so the channel is used through system calls.

#define _GNU_SOURCE
#include <errno.h>
#include <malloc.h>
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

enum { CHANNEL = 3, PART = 1 << 14 };

// The room after an argument, in which an answer may grow.
enum { SLACK = 1 << 20, REGION = 1 << 29 };

// A value of a request. `tag` is the first character of its token.
typedef struct Node {
  char tag, *text;
  long count;
  struct Node *first, *next;
} Node;

typedef struct {
  char *start, *free;
} Region;

static Region own, arguments;
static char reply[PART * 2];
static size_t replied;
static bool in_parts;
static sigjmp_buf early_end;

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
