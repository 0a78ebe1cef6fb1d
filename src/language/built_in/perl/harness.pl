# Loads entry.pl and calls it as the judge asks. The protocol is in docs/harnesses.md.
#
# This comes first, so that the entry sees none of the harness's variables or pragmas.
sub Judge::evaluate { return eval shift }    ## no critic

package Judge;
use strict;
use B ();

my ( $MAX_DEPTH, $PART, $ANY_NUMBER ) = ( 32, 1 << 14, 99 );
my $REPLIED = 73;                            # The exit status of a copy that has written its reply.
my $ARITY   = " [ i0 i$ANY_NUMBER i0 F ]";

open my $channel, '+<&=', 3 or die "no channel: $!\n";    ## no critic (RequireBriefOpen)
my $stdout = *STDOUT{IO};
my ( $source, @functions, $entry, $is_program );
my $chain = '';                              # The arities of the functions that the call has met.

# What stands in for a program's input while the source loads.
sub Judge::Watch::TIEARRAY  { return bless [], shift }
sub Judge::Watch::TIEHANDLE { return bless [], shift }
sub Judge::Watch::UNTIE     { return }
sub Judge::Watch::DESTROY   { return }
sub Judge::Watch::AUTOLOAD  { $is_program = 1; die "a program\n" }

sub hex_of { return unpack 'H*', shift }

sub note {
    my ($text) = @_;
    utf8::encode($text) if utf8::is_utf8($text);
    return 'x' . hex_of($text);
}

# Ends a request early, with this line as the reply.
sub reply { die bless [shift], 'Judge::Reply' }

sub transmit {
    my ($text) = @_;
    my $selected = select $stdout;           ## no critic (OneArgSelect)
    { local $| = 1 }
    select $selected;                        ## no critic (OneArgSelect)
    substr $text, 0, syswrite( $channel, $text ), '' while length $text;
    return;
}

# Reading by lines would count them in $., which golfers use as a ready-made 0.
sub receive {
    my $line = '';
    while ( substr( $line, -1 ) ne "\n" ) {
        sysread $channel, $line, 1 << 16, length $line or exit;
    }
    return [ split ' ', $line ];
}

# Sends a line, and waits to be told to go on.
sub pause {
    transmit( shift . "\n" );
    return receive();
}

# Reads values up to a closing bracket or the end.
sub parse {
    my ( $tokens, $is_decoded ) = @_;
    my @items;
    while ( defined( my $token = shift @$tokens ) ) {
        my ( $tag, $text ) = unpack 'a a*', $token;
        last if $tag eq ']';
        if ( index( '[({<', $tag ) >= 0 ) {
            my $inner = parse( $tokens, $is_decoded );
            push @items,
                $tag eq '{' ? { map { $_ => 1 } @$inner }
              : $tag eq '<' ? { map { @$_ } @$inner }
              :               $inner;
            next;
        }
        push @items,
            $tag eq 'I'                         ? map { 0 + $_ } split /,/, $text
          : $tag eq 's'                         ? pack( 'H*', $text )
          : $tag eq 'y'                         ? [ unpack 'C*', pack 'H*', $text ]
          : $tag eq 'T' || $tag eq 'F'          ? 0 + ( $tag eq 'T' )
          : $tag eq 'N'                         ? undef
          : $tag eq 'b' && $text ne 0 + $text   ? big($text)
          :                                       0 + $text;
        utf8::decode( $items[-1] ) if $tag eq 's' && $is_decoded;
    }
    return \@items;
}

sub big { return $INC{'Math/BigInt.pm'} ? Math::BigInt->new(shift) : shift }

# A scalar is a number or a text by how it is used, so the wanted type decides.
sub scalar_token {
    my ( $value, $wanted, $is_decoded ) = @_;
    return 'N' . hex_of('undef') if !defined $value;
    my $text = "$value";
    if ( $wanted =~ /^(?:int|bigint|float|bool)\z/ ) {
        my $is_false = $text eq '' && B::svref_2object( \$value )->FLAGS & ( B::SVp_IOK | B::SVp_NOK );
        return $wanted eq 'bool' ? 'F' : 'i0' if $is_false || $text eq '' && $wanted eq 'bool';
        return "i$text" if $text =~ /^-?[0-9]+\z/ && ( ref $value || $value == $text );
        return sprintf 'f%.17g', $value if $text =~ /^-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?\z/i;
    }
    my $is_encoded = !$is_decoded && utf8::downgrade( $text, 1 ) && utf8::decode( my $copy = $text );
    utf8::encode($text) if !$is_encoded;
    return 's' . hex_of($text);
}

sub spell {
    my ( $answer, $answer_type, $is_decoded, $in_parts ) = @_;
    my $line = '';
    my $add;
    $add = sub {
        my ( $value, $wanted, $depth ) = @_;
        reply( 'unfit ' . note("a list that is cyclic or more than $MAX_DEPTH deep") ) if $depth > $MAX_DEPTH;
        if ( $in_parts && length $line > $PART ) {
            pause("part$line");
            $line = '';
        }
        my $is_nested = ref $value eq 'ARRAY' || ref $value eq 'HASH';
        $wanted = $wanted->[1] while $wanted->[0] eq 'maybe' || $wanted->[0] eq 'ragged' && !$is_nested;
        my $inner = $wanted->[0] ne 'ragged' && $wanted->[1] || $wanted;
        if ( ref $value eq 'ARRAY' ) {
            my $place = 0;
            $line .= ' [';
            $add->( $_, $wanted->[0] eq 'tuple' && $wanted->[ ++$place ] || $inner, $depth + 1 ) for @$value;
        }
        elsif ( ref $value eq 'HASH' ) {
            my $is_set = $wanted->[0] eq 'set';
            $line .= $is_set ? ' {' : ' <';
            $add->( $is_set ? $_ : [ $_, $value->{$_} ], $inner, $depth + 1 ) for sort keys %$value;
        }
        else {
            my $is_scalar = !ref $value || ref($value) =~ /^Math::/;
            $line .= ' ' . ( $is_scalar ? scalar_token( $value, $wanted->[0], $is_decoded ) : note('a reference') );
            return;
        }
        $line .= ' ]';
    };
    $add->( $answer, $answer_type, 0 );
    undef $add;
    return $line;
}

# What a function means by the values that it returns in list context.
sub meant {
    my ( $values, $type ) = @_;
    my $is_maybe = $type->[0] eq 'maybe';
    my $name     = ( $is_maybe ? $type->[1] : $type )->[0];
    return $values->[0] if $is_maybe && @$values == 1 && !defined $values->[0];
    if ( $name eq 'map' && !( @$values % 2 ) && !ref $values->[0] ) {
        return [ map { [ @$values[ $_ * 2, $_ * 2 + 1 ] ] } 0 .. @$values / 2 - 1 ];
    }
    return $values if @$values > 1 || $name =~ /^(?:list|set|map|tuple|ragged)\z/;
    return @$values || $is_maybe ? $values->[0] : $name =~ /^(?:bool|string|grid)\z/ ? '' : undef;
}

# Calls the entry with the first group of arguments, its result with the next, and so on.
sub call {
    my ( $wishes, $groups, $in_parts ) = @_;
    my ( $place, $terms, $wants_truth, $type, $taken, $styles ) = @$wishes;
    my %has = map { $_ => 1 } @$styles;
    binmode $stdout, $has{decoded} ? ':utf8' : ':bytes';
    my @values = ($entry);
    $chain = '';
    for my $group (@$groups) {
        return "ended$chain" if @values != 1 || ref $values[0] ne 'CODE';
        $chain .= $ARITY;
        my $function = $values[0];
        # A stray `last` in the entry must not leave this loop.
        () = sort { @values = $has{'scalar-context'} ? scalar $function->(@$group) : $function->(@$group); 0 } 0, 1;
    }
    return "function$chain$ARITY" if @values == 1 && ref $values[0] eq 'CODE';
    return 'unfit ' . note('a value, where the terms must be printed') if $terms >= 0;
    my @given = map { @$_ } @$groups;
    my $answer =
        $place >= 0 && $has{spread} ? [ @given[ $place .. $place + @given - @$taken ] ]
      : $place >= 0            ? $given[$place]
      : $has{'scalar-context'} ? $values[0]
      :                           meant( \@values, $type );
    my $truth = $wants_truth && @values < 2 ? $values[0] ? ' T' : ' F' : '';
    return 'value' . spell( $answer, $type, $has{decoded}, $in_parts ) . $truth;
}

# Has a copy of this process do `work`, and write its reply. Gives the end of the line.
sub in_copy {
    my ($work) = @_;
    my $child = fork // die "cannot fork: $!\n";
    if ( !$child ) {
        transmit( attempt($work) );
        exit $REPLIED;
    }
    local $? = 0;
    waitpid $child, 0;
    return $? == $REPLIED << 8 ? '' : ' stopped';
}

sub parse_source {
    open my $file, '<:raw', 'entry.pl' or die "cannot read the entry: $!\n";
    my $text = do { local $/ = undef; <$file> };
    close $file;
    my @pragmas = map { /^-M([^=]+)=(.*)/ ? "use $1 split/,/,'$2';" : /^-M(.*)/ ? "use $1;" : () } splice @ARGV;
    if ( delete $ENV{JUDGE_ALL_FEATURES} ) {
        my $bundle = sprintf '%d.%d', @{ $^V->{version} }[ 0, 1 ];
        unshift @pragmas, "use feature ':$bundle';", $] >= 5.040 ? "use builtin ':$bundle';" : ();
    }
    $source = "package main;@pragmas\n#line 1 entry.pl\n$text";
    # The options on a `#!` line may make a program of what is none without them.
    return 'ready' if $text =~ /^#!/;
    # Compiling defines functions and runs BEGIN blocks, which `load` is to do once.
    return in_copy( sub { evaluate("return;$source"); $@ ? 'syntax ' . note( $@ =~ s/#line 1 entry\.pl\n//r ) : 'ready' } );
}

sub is_own {
    my $code = B::svref_2object(shift);
    return !$code->XSUB && ${ $code->ROOT } && $code->FILE =~ /^(?:entry\.pl|\(eval)/;
}

# The names that a function uses. Finding them takes a while, so it is only for one among several.
sub uses {
    my ($function) = @_;
    local ( $_, $/, $\, $,, $" ) = ( undef, "\n", undef, undef, ' ' );
    require B::Deparse;
    my $text = eval { B::Deparse->new->coderef2text($function) } // '';
    return join ' ', $text =~ /(?<![\$\@%\w])(\w+)/g, $text =~ /\$(\w+)(?:->\(|\()/g, $text =~ /&\{?\$(\w+)/g;
}

sub load_source {
    tie @ARGV,  'Judge::Watch';
    tie *ARGV,  'Judge::Watch';
    tie *STDIN, 'Judge::Watch';
    my $value   = evaluate($source);
    my $problem = $@;
    untie @ARGV;
    untie *ARGV;
    untie *STDIN;
    return 'functions' if $is_program;
    die $problem       if $problem;

    my ( @found, %seen );
    for my $name ( sort grep { /^\w+\z/ } keys %main:: ) {
        no strict 'refs';    ## no critic (NoStrict)
        my @held = grep { ref eq 'CODE' } *{"main::$name"}{CODE}, ${"main::$name"};
        push @found, map { [ $name, $_ ] } grep { is_own($_) && !$seen{$_}++ } @held;
    }
    my %place = map { $_->[0] => $source =~ /sub\s+\Q$_->[0]\E\b|[\$*]\Q$_->[0]\E\s*=\s*sub/ ? $-[0] : 0 } @found;
    @found = sort { $place{ $a->[0] } <=> $place{ $b->[0] } } @found;
    push @found, [ '#0', $value ] if ref $value eq 'CODE' && !$seen{$value};
    @functions = map { $_->[1] } @found;
    my @uses = map { @found > 1 ? uses($_) : '' } @functions;
    return join '', 'functions', map { ' [ s' . hex_of( $_->[0] ) . ' s' . hex_of( shift @uses ) . "$ARITY ]" } @found;
}

sub answer {
    my ($tokens) = @_;
    my $verb = shift @$tokens;
    return parse_source() if $verb eq 'parse';
    return load_source()  if $verb eq 'load';
    if ( $verb eq 'pick' ) {
        $entry = $functions[ parse($tokens)->[0] ];
        return 'ready';
    }
    shift @$tokens;
    my $wishes = parse($tokens);
    my $groups = parse( $tokens, scalar grep { $_ eq 'decoded' } @{ $wishes->[5] } );
    return in_copy( sub { pause('ready'); call( $wishes, $groups, 0 ) } ) if $verb eq 'try';
    pause('ready') if $verb eq 'hold';
    return call( $wishes, $groups, 1 );
}

sub attempt {
    my ($work) = @_;
    my $line = eval { $work->() };
    return $line   if defined $line;
    return $@->[0] if ref $@ eq 'Judge::Reply';
    return 'error ' . note( 'it died: ' . substr "$@" =~ s/\n\z//r, 0, 1000 ) . $chain;
}

transmit("ready\n");
while (1) {
    my $tokens = receive();
    transmit( attempt( sub { answer($tokens) } ) . "\n" );
}
