AllCops:
  NewCops: disable
  SuggestExtensions: false
  TargetRubyVersion: 3.0

Layout/LineLength:
  Max: 100

Metrics:
  Enabled: false

Style/StringLiterals:
  EnforcedStyle: double_quotes

Style/StringLiteralsInInterpolation:
  EnforcedStyle: double_quotes

# A harness asks the class, and compares with operators, since an entry may redefine an object's methods.
Style/CaseEquality:
  Enabled: false

Style/NumericPredicate:
  Enabled: false

# Running the entry is what a harness is for.
Security/Eval:
  Enabled: false
