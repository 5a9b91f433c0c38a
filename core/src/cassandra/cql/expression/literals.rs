//! Which types a term could have, going only by how it is written.

use crate::cassandra::cql::tree::{Form, Literal, Term};
use crate::cassandra::types::{Type, uuid};

impl Literal {
    pub(super) fn could_be(self, of: &Type) -> bool {
        use Type::*;
        match self {
            Literal::String => matches!(of, Ascii | Text | Inet | Date | Time | Timestamp),
            Literal::Integer => of.is_number() || matches!(of, Date | Time | Timestamp | Duration),
            Literal::Float => of.is_fractional(),
            Literal::Uuid => matches!(of, Uuid | TimeUuid),
            Literal::Boolean => *of == Boolean,
            Literal::Hex => *of == Blob,
            Literal::Duration => *of == Duration,
        }
    }

    /// Its type where nothing else decides.
    pub(super) fn preferred(self, text: &str) -> Type {
        let first_to_fit = |types: &[Type], last: Type| {
            types.iter().find(|of| of.parse(text).is_ok()).cloned().unwrap_or(last)
        };
        match self {
            Literal::String => first_to_fit(&[Type::Ascii], Type::Text),
            Literal::Integer => first_to_fit(&[Type::Int, Type::BigInt], Type::VarInt),
            Literal::Float => Type::Double,
            Literal::Uuid if Type::Uuid.parse(text).is_ok_and(|it| uuid::version(&it) == 1) => {
                Type::TimeUuid
            }
            Literal::Uuid => Type::Uuid,
            Literal::Boolean => Type::Boolean,
            Literal::Hex => Type::Blob,
            Literal::Duration => Type::Duration,
        }
    }
}

impl Term {
    /// Whether it takes its type from where it goes.
    pub fn is_untyped(&self) -> bool {
        match &self.form {
            Form::List(items) | Form::Set(items) | Form::Map(items) | Form::Tuple(items) => {
                items.iter().all(Term::is_untyped)
            }
            form => matches!(form, Form::Null | Form::Literal(..) | Form::Fields(_)),
        }
    }

    /// False only if its form rules a type out.
    pub fn could_be(&self, of: &Type) -> bool {
        let all_fit = |items: &[Term]| {
            (0..).zip(items).all(|(place, item)| of.item(place).is_some_and(|it| item.could_be(it)))
        };
        match (&self.form, of) {
            (Form::Literal(kind, _), _) => kind.could_be(of),
            (Form::List(items), Type::List(_)) | (Form::Set(items), Type::Set(_)) => all_fit(items),
            (Form::Map(items), Type::Map(..)) | (Form::Tuple(items), Type::Tuple(_)) => {
                all_fit(items)
            }
            (Form::Set(items), Type::Map(..)) => items.is_empty(),
            (Form::Tuple(items), _) => items.len() == 1 && items[0].could_be(of),
            (Form::Fields(_), _) => matches!(of, Type::User(_)),
            (form, _) => !matches!(form, Form::List(_) | Form::Set(_) | Form::Map(_)),
        }
    }
}

/// How a value of a type is written.
pub fn example(of: &Type) -> Option<String> {
    let form = match of {
        Type::Ascii | Type::Text | Type::Inet => "in single quotes",
        Type::Timestamp | Type::Date => "in single quotes: '2024-03-01'",
        Type::Time => "in single quotes: '09:05:00'",
        Type::Uuid | Type::TimeUuid => "without quotes, or made by uuid() or now()",
        Type::Boolean => "true or false, without quotes",
        Type::Blob => "in hexadecimal: 0xcafe",
        Type::Duration => "without quotes: 1h30m",
        Type::List(_) => "in square brackets: [1, 2]",
        Type::Set(_) => "in braces: {1, 2}",
        Type::Map(..) => "in braces: {'a': 1}",
        Type::Tuple(_) => "in round brackets: (1, 'a')",
        Type::User(user) => {
            return Some(format!(
                "Name its fields without quotes: {{{}: …}}",
                user.fields.first()?.name
            ));
        }
        _ if of.is_fractional() => "without quotes",
        _ => "without quotes, and without a point",
    };
    Some(format!("A value of type {of} is written {form}."))
}
