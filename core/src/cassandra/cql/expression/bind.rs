//! Gives terms their types. A literal has none of its own: `1` is whatever its column needs.

use super::literals::example;
use super::{Aggregate, Aspect, Expression, Input, Moment, Node};
use crate::cassandra::cql::define::resolve_type;
use crate::cassandra::cql::tree::{Form, Literal, Name, Term};
use crate::cassandra::schema::{Keyspace, Table};
use crate::cassandra::types::{Type, UserType, Value, order, pack};
use crate::{Error, Result};

pub struct Binder<'a> {
    pub keyspace: &'a Keyspace,
    pub table: &'a Table,
    /// What the selectors bound so far need from each row, and what they add up.
    pub inputs: Vec<Input>,
    pub aggregates: Vec<Aggregate>,
}

/// Where a value is going: a name for messages, and a type.
#[derive(Clone, Copy)]
pub struct Receiver<'a>(pub &'a str, pub &'a Type);

impl<'a> Binder<'a> {
    pub fn new(keyspace: &'a Keyspace, table: &'a Table) -> Binder<'a> {
        Binder { keyspace, table, inputs: Vec::new(), aggregates: Vec::new() }
    }

    /// Works out a term that names no column.
    pub fn value(
        &mut self,
        term: &Term,
        receiver: Receiver<'_>,
        moment: &mut Moment,
    ) -> Result<Value> {
        let aggregates = self.aggregates.len();
        let bound = self.bind(term, Some(receiver))?;
        if self.aggregates.len() > aggregates {
            return Err(Error::invalid(
                "Aggregation function are not supported in the where clause",
            )
            .at(term.span.clone()));
        }
        match bound.node {
            Node::Constant(value) => Ok(value),
            _ => bound.evaluate(&[], &[], moment).map_err(|error| error.at(term.span.clone())),
        }
    }

    pub fn input(&mut self, input: Input, of: Type) -> Expression {
        let place = self.inputs.iter().position(|&known| known == input).unwrap_or_else(|| {
            self.inputs.push(input);
            self.inputs.len() - 1
        });
        Expression { of, node: Node::Input(place) }
    }

    pub fn column(&mut self, place: usize) -> Expression {
        self.input(Input(place, Aspect::Value), self.table.columns[place].of.clone())
    }

    pub fn bind(&mut self, term: &Term, receiver: Option<Receiver<'_>>) -> Result<Expression> {
        let bound = self.bind_form(term, receiver).and_then(|bound| match receiver {
            Some(Receiver(name, of)) if !of.takes(&bound.of) => {
                Err(Error::invalid(match &term.form {
                    Form::Call(function, _) => {
                        format!(
                            "Type error: cannot assign result of function system.{function} (type \
                             {}) to {name} (type {of})",
                            bound.of
                        )
                    }
                    Form::Operation(operator, _) => {
                        format!(
                            "Type error: cannot assign result of operation {operator} (type {}) \
                             to {name} (type {of})",
                            bound.of
                        )
                    }
                    _ => format!("Cannot assign value {term} to {name} of type {of}"),
                }))
            }
            _ => Ok(bound),
        });
        bound.map_err(|error| error.at(term.span.clone()))
    }

    fn bind_form(&mut self, term: &Term, receiver: Option<Receiver<'_>>) -> Result<Expression> {
        match (&term.form, receiver) {
            (Form::Null, Some(Receiver(_, Type::Counter))) => {
                Err(Error::invalid("Invalid null value for counter increment/decrement"))
            }
            (Form::Null, Some(Receiver(_, of))) => Ok(Expression::constant(of.clone(), None)),
            (Form::Literal(kind, text), Some(receiver)) => self.literal(*kind, text, receiver),
            (Form::Literal(kind, text), None) => {
                self.literal(*kind, text, Receiver("", &kind.preferred(text)))
            }
            // Brackets round one term only group it, unless a tuple is wanted.
            (Form::Tuple(only), _)
                if only.len() == 1 && !matches!(receiver, Some(Receiver(_, Type::Tuple(_)))) =>
            {
                self.bind(&only[0], receiver)
            }
            (Form::List(items) | Form::Set(items) | Form::Map(items) | Form::Tuple(items), _) => {
                self.composite(term, items, receiver)
            }
            (Form::Fields(fields), Some(Receiver(name, Type::User(user)))) => {
                self.fields(fields, name, user)
            }
            (Form::Fields(_), Some(Receiver(name, of))) => {
                Err(Error::invalid(format!("Invalid user type literal for {name} of type {of}")))
            }
            (Form::Hinted(name, inner), _) => {
                let of = resolve_type(name, self.keyspace, true)?.of;
                let cannot =
                    |_| Error::invalid(format!("Cannot cast value {inner} to type {name}"));
                Ok(Expression {
                    node: self.bind(inner, Some(Receiver("", &of))).map_err(cannot)?.node,
                    of,
                })
            }
            (Form::Call(name, arguments), _) => self.call(name, arguments, receiver),
            (Form::CountRows, _) => {
                self.aggregate("count", Expression::constant(Type::Blob, Some(Vec::new())))
            }
            (Form::Operation(operator, sides), _) => self.operation(*operator, sides, receiver),
            (Form::Negation(inner), _) => self.negation(inner, receiver),
            (Form::Cast(inner, to), _) => self.cast(inner, to),
            (Form::Column(name), _) => Ok(self.column(self.table.place_of(name)?)),
            (Form::Field(inner, field), _) => self.field(inner, field),
            (Form::Element(parts), _) => self.elements(&parts[0], [Some(&parts[1]); 2], true),
            (Form::Slice(inner, bounds), _) => {
                self.elements(inner, bounds.each_ref().map(Option::as_ref), false)
            }
            (Form::Null | Form::Fields(_), None) => Err(cannot_infer(term)),
        }
    }

    fn composite(
        &mut self,
        term: &Term,
        items: &[Term],
        receiver: Option<Receiver<'_>>,
    ) -> Result<Expression> {
        let inferred;
        let Receiver(name, of) = match receiver {
            Some(receiver) => receiver,
            None => {
                inferred = self.infer(term, items)?;
                Receiver("", &inferred)
            }
        };
        let (kind, fits) = match term.form {
            Form::List(_) => ("list", matches!(of, Type::List(_))),
            Form::Set(_) => (
                "set",
                matches!(of, Type::Set(_)) || items.is_empty() && matches!(of, Type::Map(..)),
            ),
            Form::Map(_) => ("map", matches!(of, Type::Map(..))),
            _ => ("tuple type", matches!(of, Type::Tuple(_))),
        };
        if !fits {
            let shown = self.type_name(Receiver(name, of));
            let error = Error::invalid(match term.form {
                Form::List(_) => {
                    format!("Unexpected receiver type '{shown}'; only list and vector are expected")
                }
                _ => format!("Invalid {kind} literal for {name} of type {shown}"),
            });
            return Err(example(of).into_iter().fold(error, Error::hint));
        }
        let mut bound = Vec::with_capacity(items.len());
        for (place, item) in items.iter().enumerate() {
            let Some(item_type) = of.item(place) else {
                let counts = format!("Type {of} expects {place} but got {}", items.len());
                return Err(Error::invalid(format!(
                    "Invalid tuple literal for {name}: too many elements. {counts}"
                )));
            };
            if !item.could_be(item_type) {
                let shown = item_type.frozen_name();
                return Err(Error::invalid(match of {
                    Type::Tuple(_) => format!(
                        "Invalid tuple literal for {name}: component {place} is not of type \
                         {shown}"
                    ),
                    Type::Map(..) if place % 2 == 0 => {
                        format!("Invalid map literal for {name}: key {item} is not of type {shown}")
                    }
                    _ => format!(
                        "Invalid {kind} literal for {name}: value {item} is not of type {shown}"
                    ),
                })
                .at(item.span.clone()));
            }
            bound.push(self.bind(item, Some(Receiver(name, item_type)))?);
        }
        Ok(packed(of.clone(), bound))
    }

    /// The type of a collection or a tuple that is going nowhere in particular.
    fn infer(&mut self, term: &Term, items: &[Term]) -> Result<Type> {
        let wanted = if matches!(term.form, Form::Tuple(_)) { items.len() } else { 2 };
        // Binding them twice at every level would take a time that doubles with depth.
        if items.iter().any(|item| {
            matches!(
                item.form,
                Form::List(_)
                    | Form::Set(_)
                    | Form::Map(_)
                    | Form::Tuple(_)
                    | Form::Call(..)
                    | Form::Operation(..)
                    | Form::Negation(_)
                    | Form::Cast(..)
                    | Form::Hinted(..)
            )
        }) {
            return Err(cannot_infer(term));
        }
        let types: Vec<Type> = items
            .iter()
            .take(wanted)
            .map(|it| Ok(self.bind(it, None)?.of))
            .collect::<Result<_>>()?;
        let part = |place: usize| {
            types.get(place).cloned().map(Box::new).ok_or_else(|| cannot_infer(term))
        };
        Ok(match term.form {
            Form::List(_) => Type::List(part(0)?),
            Form::Set(_) => Type::Set(part(0)?),
            Form::Map(_) => Type::Map(part(0)?, part(1)?),
            _ => Type::Tuple(types),
        })
    }

    fn fields(
        &mut self,
        given: &[(Name, Term)],
        name: &str,
        user: &UserType,
    ) -> Result<Expression> {
        let mut values: Vec<Expression> =
            user.fields.iter().map(|it| Expression::constant(it.of.clone(), None)).collect();
        for (field, value) in given {
            let Some(place) = user.place_of(&field.text) else {
                let message = format!(
                    "Unknown field '{}' in value of user defined type {}",
                    field.text, user.name
                );
                let known: Vec<&String> = user.fields.iter().map(|field| &field.name).collect();
                return Err(Error::invalid(message)
                    .at(field.span.clone())
                    .suggest(&field.text, &known));
            };
            let wanted = &user.fields[place];
            if !value.could_be(&wanted.of) {
                let message = format!(
                    "Invalid user type literal for {name}: field {} is not of type {}",
                    field.text,
                    wanted.type_name()
                );
                return Err(Error::invalid(message).at(value.span.clone()));
            }
            values[place] = self.bind(value, Some(Receiver(name, &wanted.of)))?;
        }
        Ok(packed(Type::User(Box::new(user.clone())), values))
    }

    fn field(&mut self, inner: &Term, field: &str) -> Result<Expression> {
        let whole = self.bind(inner, None)?;
        let of = whole.of.clone();
        let Type::User(user) = &of else {
            return Err(Error::invalid(format!(
                "Invalid field selection: {inner} of type {of} is not a user type"
            )));
        };
        let place = user
            .place_of(field)
            .ok_or_else(|| Error::invalid(format!("{inner} of type {of} has no field {field}")))?;
        Ok(Expression::strict(user.fields[place].of.clone(), vec![whole], move |values, _| {
            Ok(pack::items(&of, values[0]).nth(place).flatten().map(Vec::from))
        }))
    }

    /// The elements of a set or a map between two keys, or the one element at a key.
    fn elements(
        &mut self,
        inner: &Term,
        bounds: [Option<&Term>; 2],
        is_single: bool,
    ) -> Result<Expression> {
        let whole = self.bind(inner, None)?;
        let (of, what) = (whole.of.clone(), if is_single { "Element" } else { "Slice" });
        let (key_type, element_type) = match &of {
            Type::Set(key) => ((**key).clone(), key),
            Type::Map(key, value) => ((**key).clone(), value),
            Type::List(_) => {
                return Err(Error::invalid(format!(
                    "{what} selection is only allowed on sets and maps, but {inner} is a list"
                )));
            }
            _ => {
                return Err(Error::invalid(format!(
                    "Invalid {} selection: {inner} is of type {of} is not a collection",
                    what.to_lowercase()
                )));
            }
        };
        let result = if is_single { (**element_type).clone() } else { of.clone() };
        let (mut arguments, name) = (vec![whole], format!("key({inner})"));
        for bound in bounds {
            let absent = || Ok(Expression::constant(Type::Blob, None));
            arguments.push(
                bound.map_or_else(absent, |term| {
                    self.bind(term, Some(Receiver(&name, &key_type)))
                })?,
            );
        }
        let is_map = matches!(of, Type::Map(..));
        let is_spread = matches!(&inner.form, Form::Column(name)
            if self.table.column(name).is_some_and(|it| it.is_spread));
        Ok(Expression::apply(result, arguments, move |values, _| {
            let [Some(whole), from, to] = values else { return Ok(None) };
            let in_order = |a: Option<&[u8]>, b: Option<&[u8]>| {
                a.zip(b).is_none_or(|(a, b)| order::compare(&key_type, a, b).is_le())
            };
            let mut within = pack::entries(&of, whole)
                .filter(|[key, _]| {
                    in_order(from.as_deref(), Some(key)) && in_order(Some(key), to.as_deref())
                })
                .peekable();
            Ok(match within.peek() {
                Some(entry) if is_single => {
                    from.as_ref().map(|_| entry[usize::from(is_map)].into())
                }
                Some(_) => Some(pack::pack(
                    &of,
                    within
                        .flat_map(|entry| entry.into_iter().take(1 + usize::from(is_map)))
                        .map(Some),
                )),
                None => (!is_single && !is_spread).then(|| pack::pack::<&[u8]>(&of, [])),
            })
        }))
    }

    fn literal(&self, kind: Literal, text: &str, receiver: Receiver<'_>) -> Result<Expression> {
        let Receiver(name, of) = receiver;
        if !kind.could_be(of) {
            let (kind, shown) = (format!("{kind:?}").to_uppercase(), self.type_name(receiver));
            let error = Error::invalid(format!(
                "Invalid {kind} constant ({text}) for \"{name}\" of type {shown}"
            ));
            return Err(example(of).into_iter().fold(error, Error::hint));
        }
        Ok(Expression::constant(of.clone(), Some(of.parse(text)?)))
    }

    /// Only a whole column can be other than frozen.
    fn type_name(&self, Receiver(name, of): Receiver<'_>) -> String {
        let column = self.table.column(name).filter(|column| column.of == *of);
        column.map_or_else(|| of.frozen_name(), |column| column.type_name())
    }
}

pub fn cannot_infer(term: &Term) -> Error {
    Error::invalid(format!(
        "Cannot infer type for term {term} in selection clause (try using a cast to force a type)"
    ))
}

fn packed(of: Type, items: Vec<Expression>) -> Expression {
    Expression::apply(of.clone(), items, move |values, _| {
        if of.is_collection() && values.contains(&None) {
            return Err(Error::invalid("null is not supported inside collections"));
        }
        Ok(Some(pack::pack_sorted(&of, values.iter().map(Option::as_ref).collect())))
    })
}
