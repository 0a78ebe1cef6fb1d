// From version 13, unoptimised code ends in a trap where a function has no `return`. Golfed code
// often has none. Older versions do not know the option, so it cannot go on the command line.
#if __GNUC__ >= 13 && !defined __clang__ && !defined __OPTIMIZE__
#pragma GCC optimize("no-unreachable-traps")
#endif
