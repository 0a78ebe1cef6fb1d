// What the code from glue.awk needs. The numbers are the kinds of values.h.

void judge_function(const char *name, const char *uses, void *address, int is_old, int is_wide, int kind);
void judge_parameter(int kind);

// A pointer to an array is taken as one to its first item.
#define JUDGE_POINTERS(T, kind) T * : kind, T ** : kind + 64, T *** : kind + 128, T **** : kind + 192
#define JUDGE_LEVELS(T, kind) JUDGE_POINTERS(T, kind), JUDGE_POINTERS(const T, kind)
#define JUDGE_TYPE(T, kind) JUDGE_LEVELS(T, kind), T(**)[] : kind + 64, const T *const ** : kind + 128
#define JUDGE_INTEGER(T) JUDGE_TYPE(signed T, sizeof(T)), JUDGE_TYPE(unsigned T, sizeof(T) + 16)

#define JUDGE_KIND(value)                                                                          \
  _Generic((__typeof__(value) *)0, JUDGE_LEVELS(void, 0), JUDGE_TYPE(char, 1),                     \
      JUDGE_TYPE(_Bool, 17), JUDGE_INTEGER(char), JUDGE_INTEGER(short), JUDGE_INTEGER(int),        \
      JUDGE_INTEGER(long), JUDGE_INTEGER(long long), JUDGE_TYPE(float, 36), JUDGE_TYPE(double, 40), \
      default: -1)
