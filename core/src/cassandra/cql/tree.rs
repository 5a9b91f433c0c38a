//! Statements that read and write data, as they were typed.

use std::fmt;
use std::ops::Range;

use colfam_protocol::syntax::cassandra::cql_name;

pub use crate::cassandra::parser::Name;

/// A table, a type or an index, perhaps with its keyspace.
#[derive(Clone, Debug)]
pub struct Qualified {
    pub keyspace: Option<Name>,
    pub name: Name,
}

#[derive(Clone, Debug)]
pub struct TypeName {
    pub name: Qualified,
    pub arguments: Vec<TypeName>,
}

/// A value, or in a SELECT, something to compute from each row.
#[derive(Clone, Debug)]
pub struct Term {
    pub form: Form,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Form {
    Null,
    Literal(Literal, String),
    List(Vec<Term>),
    /// `{}` is read as a set, and also does for a map.
    Set(Vec<Term>),
    /// Keys and values alternate.
    Map(Vec<Term>),
    Fields(Vec<(Name, Term)>),
    Tuple(Vec<Term>),
    /// `(type) term`.
    Hinted(TypeName, Box<Term>),
    Call(String, Vec<Term>),
    Operation(char, Box<[Term; 2]>),
    Negation(Box<Term>),
    Column(String),
    Field(Box<Term>, String),
    Element(Box<[Term; 2]>),
    Slice(Box<Term>, Box<[Option<Term>; 2]>),
    Cast(Box<Term>, String),
    CountRows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    String,
    Integer,
    Float,
    Uuid,
    Boolean,
    Hex,
    Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Unequal,
    In,
    ContainsKey,
    Contains,
    IsNot,
    Like,
}

/// One test of a WHERE or an IF.
#[derive(Clone, Debug)]
pub struct Relation {
    pub subject: Subject,
    pub operator: Operator,
    /// One, unless the operator is IN.
    pub values: Vec<Term>,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Column(Name, Part),
    Tuple(Vec<Name>),
    Token(Vec<Name>),
}

/// `column`, `column[element]` or `column.field`.
#[derive(Clone, Debug)]
pub enum Part {
    Whole,
    Element(Term),
    Field(Name),
}

#[derive(Clone, Debug)]
pub struct Select {
    pub table: Qualified,
    pub is_json: bool,
    pub is_distinct: bool,
    /// Each with its alias. None at all means `*`.
    pub selectors: Vec<(Term, Option<Name>)>,
    pub relations: Vec<Relation>,
    pub groups: Vec<Term>,
    /// Each with whether it is descending.
    pub order: Vec<(Name, bool)>,
    pub per_partition: Option<Term>,
    pub limit: Option<Term>,
    pub allows_filtering: bool,
}

/// An INSERT, an UPDATE or a DELETE.
#[derive(Clone, Debug)]
pub struct Modify {
    pub verb: Verb,
    pub table: Qualified,
    pub assignments: Vec<Assignment>,
    /// For INSERT JSON: the text, and whether columns that it leaves out stay as they are.
    pub json: Option<(String, bool)>,
    pub relations: Vec<Relation>,
    pub using: Using,
    pub condition: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Select,
    Insert,
    Update,
    Delete,
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub column: Name,
    pub part: Part,
    pub action: Action,
    /// Null, for a deletion.
    pub value: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Set,
    Add,
    Prepend,
    Subtract,
    Delete,
}

#[derive(Clone, Debug, Default)]
pub struct Using {
    pub ttl: Option<Term>,
    pub timestamp: Option<Term>,
}

#[derive(Clone, Debug)]
pub enum Condition {
    None,
    Exists(bool),
    Columns(Vec<Relation>),
}

#[derive(Clone, Debug)]
pub struct Batch {
    pub is_logged: bool,
    pub is_counter: bool,
    pub using: Using,
    pub members: Vec<Modify>,
}

impl Term {
    /// The columns that it names, and where.
    pub fn columns(&self) -> Vec<(&str, Range<usize>)> {
        let parts: Vec<&Term> = match &self.form {
            Form::Column(name) => return vec![(name, self.span.clone())],
            Form::Null | Form::Literal(..) | Form::CountRows => Vec::new(),
            Form::List(items)
            | Form::Set(items)
            | Form::Map(items)
            | Form::Tuple(items)
            | Form::Call(_, items) => items.iter().collect(),
            Form::Fields(fields) => fields.iter().map(|(_, value)| value).collect(),
            Form::Operation(_, pair) | Form::Element(pair) => pair.iter().collect(),
            Form::Hinted(_, inner)
            | Form::Negation(inner)
            | Form::Field(inner, _)
            | Form::Slice(inner, _)
            | Form::Cast(inner, _) => vec![inner],
        };
        parts.into_iter().flat_map(Term::columns).collect()
    }
}

impl Operator {
    pub const ALL: [(Operator, &str); 11] = [
        (Operator::Equal, "="),
        (Operator::Less, "<"),
        (Operator::AtMost, "<="),
        (Operator::Greater, ">"),
        (Operator::AtLeast, ">="),
        (Operator::Unequal, "!="),
        (Operator::In, "IN"),
        (Operator::ContainsKey, "CONTAINS KEY"),
        (Operator::Contains, "CONTAINS"),
        (Operator::IsNot, "IS NOT"),
        (Operator::Like, "LIKE"),
    ];

    pub fn is_slice(self) -> bool {
        matches!(self, Operator::Less | Operator::AtMost | Operator::Greater | Operator::AtLeast)
    }

    pub fn is_contains(self) -> bool {
        matches!(self, Operator::Contains | Operator::ContainsKey)
    }

    /// Whether a value that compares so with the operand passes.
    pub fn admits(self, order: std::cmp::Ordering) -> bool {
        match self {
            Operator::Less => order.is_lt(),
            Operator::AtMost => order.is_le(),
            Operator::Greater => order.is_gt(),
            Operator::AtLeast => order.is_ge(),
            Operator::Unequal => order.is_ne(),
            _ => order.is_eq(),
        }
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Operator::ALL[*self as usize].1)
    }
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_uppercase())
    }
}

pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.arguments.as_slice() {
            [] => f.write_str(&self.name.name.text),
            arguments => write!(f, "{}<{}>", self.name.name.text, listed(arguments)),
        }
    }
}

/// As Cassandra spells a term in its messages, and at the head of a column.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pair = |key: &dyn fmt::Display, value: &Term| format!("{key}: {value}");
        match &self.form {
            Form::Null => f.write_str("NULL"),
            Form::Literal(Literal::String, text) => write!(f, "'{text}'"),
            Form::Literal(_, text) | Form::Column(text) => f.write_str(text),
            Form::List(items) => write!(f, "[{}]", listed(items)),
            Form::Set(items) => write!(f, "{{{}}}", listed(items)),
            Form::Map(items) => {
                let entries = items.as_chunks().0.iter().map(|[key, value]| pair(key, value));
                write!(f, "{{{}}}", listed(entries))
            }
            Form::Fields(fields) => write!(
                f,
                "{{{}}}",
                listed(fields.iter().map(|(name, value)| pair(&name.text, value)))
            ),
            Form::Tuple(items) => write!(f, "({})", listed(items)),
            Form::Hinted(of, term) => write!(f, "({of}){term}"),
            Form::Call(name, arguments)
                if ["ttl", "writetime", "maxwritetime"].contains(&name.as_str()) =>
            {
                write!(f, "{name}({})", listed(arguments))
            }
            Form::Call(name, arguments) => write!(f, "system.{name}({})", listed(arguments)),
            Form::Operation(operator, sides) => write!(f, "{} {operator} {}", sides[0], sides[1]),
            Form::Negation(term) => write!(f, "-{term}"),
            Form::Field(term, field) => write!(f, "{term}.{field}"),
            Form::Element(parts) => write!(f, "{}[{}]", parts[0], parts[1]),
            Form::Slice(term, bounds) => {
                let [from, to] = bounds.each_ref().map(listed);
                write!(f, "{term}[{from}..{to}]")
            }
            Form::Cast(term, of) => write!(f, "cast({term} as {of})"),
            Form::CountRows => f.write_str("count"),
        }
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |names: &[Name]| listed(names.iter().map(|name| cql_name(&name.text)));
        match &self.subject {
            Subject::Column(name, Part::Element(key)) => {
                write!(f, "{}[{key}]", cql_name(&name.text))?
            }
            Subject::Column(name, _) => f.write_str(&cql_name(&name.text))?,
            Subject::Tuple(columns) => write!(f, "({})", names(columns))?,
            Subject::Token(columns) => write!(f, "token({})", names(columns))?,
        }
        match self.operator {
            Operator::In => write!(f, " IN ({})", listed(&self.values)),
            operator => write!(f, " {operator} {}", listed(&self.values)),
        }
    }
}
