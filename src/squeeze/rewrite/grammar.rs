//! What the moves need to know of each language that has a syntax tree.

pub use crate::language::Grammar;

/// The lists of kinds are words with a space between them. `*` stands for any start.
pub struct Syntax {
    pub values: &'static str,
    /// Those whose children are statements.
    pub blocks: &'static str,
    pub functions: &'static str,
    /// Those that give a name a value, with `=`.
    pub assignments: &'static str,
    /// Those that only group the names which are being bound.
    pub patterns: &'static str,
    /// Values that need no brackets, wherever they stand.
    pub atoms: &'static str,
    pub literals: &'static [&'static str],
    /// The sign that binds a name within an expression, and what starts a statement that does.
    pub binding: Option<&'static str>,
    pub declaration: &'static str,
    /// The code that shows the values `$L` and the expression `$A`, and gives the latter.
    pub watch: &'static str,
    /// What goes around each of those values.
    pub thunk: [&'static str; 2],
}

impl Grammar {
    /// Whether a watch prints what it sees, and so needs no sifter.
    pub fn prints_watches(self) -> bool {
        self.syntax().watch != SIFTED
    }

    pub(super) fn syntax(self) -> &'static Syntax {
        match self {
            Grammar::JavaScript => &JAVASCRIPT,
            Grammar::Python => &PYTHON,
            Grammar::Ruby => &RUBY,
            Grammar::Rust => &RUST,
            Grammar::C => &C,
        }
    }
}

pub fn is_among(kind: &str, kinds: &str) -> bool {
    kinds.split(' ').any(|it| it.strip_prefix('*').map_or(it == kind, |end| kind.ends_with(end)))
}

/// A sifter works each value out only when it is asked for, since it may not exist.
const SIFTED: &str = "judge_see(judge_peek([$L]),($A))";

const JAVASCRIPT: Syntax = Syntax {
    values: "*_expression identifier number string template_string array object true false null \
             undefined regex arrow_function array_pattern",
    blocks: "program statement_block switch_case",
    functions: "arrow_function function_expression *function_declaration generator_function",
    assignments: "assignment_expression variable_declarator assignment_pattern",
    patterns: "array_pattern rest_pattern object_pattern formal_parameters",
    atoms: "identifier number string template_string array call_expression member_expression \
            subscript_expression parenthesized_expression",
    literals: &["0", "1", "2", "9", "-1", "[]", "''", "99", "-99", "1e9", "-1e9"],
    binding: Some("="),
    declaration: "",
    watch: SIFTED,
    thunk: ["()=>", ""],
};

const PYTHON: Syntax = Syntax {
    values: "*_expression *_operator *_comprehension identifier integer float string true false \
             none call attribute subscript list tuple set dictionary lambda expression_list \
             pattern_list tuple_pattern",
    blocks: "module block",
    functions: "lambda function_definition",
    assignments: "assignment named_expression default_parameter",
    patterns: "pattern_list tuple_pattern list_pattern *_splat_pattern parameters \
               lambda_parameters typed_parameter",
    atoms: "identifier integer float string call attribute subscript list tuple set dictionary \
            *_comprehension parenthesized_expression generator_expression",
    literals: &["0", "1", "2", "9", "-1", "[]", "''", "()", "99", "-99", "1e9", "-1e9"],
    binding: Some(":="),
    declaration: "",
    watch: SIFTED,
    thunk: ["lambda:", ""],
};

const RUBY: Syntax = Syntax {
    values: "identifier constant integer float complex rational string character simple_symbol \
             array hash binary unary conditional call element_reference range lambda regex true \
             false nil parenthesized_statements *assignment *_variable *_assignment_list if case",
    blocks: "program body_statement block_body then else do parenthesized_statements begin",
    functions: "lambda method block do_block",
    assignments: "assignment optional_parameter",
    patterns: "*left_assignment_list rest_assignment *_parameters destructured_parameter \
               splat_parameter",
    atoms: "identifier constant integer float string character simple_symbol array call \
            element_reference parenthesized_statements *_variable",
    literals: &["0", "1", "2", "9", "-1", "p", "[]", "''", "$.", "$/", "$*", "_1", "_2"],
    binding: Some("="),
    declaration: "",
    watch: SIFTED,
    thunk: ["->{", "}"],
};

const RUST: Syntax = Syntax {
    values: "*_expression *_literal identifier macro_invocation block compound_assignment_expr",
    blocks: "source_file block",
    functions: "closure_expression function_item",
    assignments: "let_declaration",
    patterns: "tuple_pattern slice_pattern reference_pattern mut_pattern tuple_struct_pattern \
               closure_parameters",
    atoms: "identifier *_literal call_expression field_expression index_expression \
            array_expression tuple_expression parenthesized_expression macro_invocation",
    literals: &["0", "1"],
    binding: None,
    declaration: "let ",
    watch: r#"({let judge_a:&[String]=&[$L];let judge_b=($A);eprintln!("\x01{}\x02{:.12}",judge_a.iter().map(|it|format!("{:.12}\x02",it)).collect::<String>(),format!("{:?}",judge_b));judge_b})"#,
    thunk: [r#"format!("{:?}","#, ")"],
};

const C: Syntax = Syntax {
    values: "*_expression *_literal identifier true false null",
    blocks: "translation_unit compound_statement case_statement",
    functions: "function_definition",
    assignments: "assignment_expression",
    patterns: "parameter_list",
    atoms: "identifier *_literal call_expression field_expression subscript_expression \
            parenthesized_expression",
    literals: &["0", "1", "2", "9", "-1"],
    binding: Some("="),
    declaration: "",
    watch: r#"({long judge_a[]={0,$L};__auto_type judge_b=($A);dprintf(2,"\1");for(int judge_c=1;judge_c<sizeof judge_a/8;)dprintf(2,"%ld\2",judge_a[judge_c++]);dprintf(2,"\2%ld\n",(long)judge_b);judge_b;})"#,
    thunk: ["(long)", ""],
};
