//! The census: invented people in table `person`.
//!
//! Each person is made from their number alone, so person 3 is the same in a census of ten or of
//! ten million, on every machine.

mod lists;

use std::fmt::Write;

use colfam_protocol::format;
use fastrand::Rng;

use super::{Destination, Loaded};
use crate::model::CellRef;
use crate::relational::Header;
use crate::{Error, Result};

pub const TABLE: &str = "person";
pub const DEFAULT_PEOPLE: u64 = 10_000;
const MAX_PEOPLE: u64 = 100_000_000;
/// About 1.5 GB of files.
const MAX_PEOPLE_IN_MEMORY: u64 = 10_000_000;
const CENSUS_YEAR: u32 = 2024;

/// The question that the census was made to ask.
pub const MEN_BY_YEAR: &str = "SELECT strftime('%Y', demographic_birth_date) AS year, \
    count(*) AS men FROM person WHERE demographic_gender = 'M' GROUP BY year;";

const FAMILIES: [&str; 3] = ["personal_data", "demographic", "cars_owned"];
/// The static columns, in the order that people would list them.
const COLUMNS: [(usize, &str); 7] = [
    (0, "name"),
    (0, "address"),
    (0, "email"),
    (0, "phone"),
    (1, "gender"),
    (1, "birth_date"),
    (1, "occupation"),
];

pub fn load(destination: &mut Destination<'_>, people: u64) -> Result<Loaded> {
    if people > if destination.spill.is_set() { MAX_PEOPLE } else { MAX_PEOPLE_IN_MEMORY } {
        let [in_memory, stored] = [MAX_PEOPLE_IN_MEMORY, MAX_PEOPLE].map(format::number);
        return Err(Error::invalid(format!(
            "The census has at most {in_memory} people in memory, and {stored} with --db."
        )));
    }
    let mut table = destination.blank_table(&FAMILIES)?;
    table.is_untouched_sample = true;
    let families = FAMILIES
        .iter()
        .map(|family| table.schema.family_index(family))
        .collect::<Result<Vec<_>>>()?;
    let mut stored_order: Vec<usize> = (0..COLUMNS.len()).collect();
    stored_order.sort_by_key(|&column| COLUMNS[column]);

    let timestamp = destination.cluster.clock.next_stamp();
    let watcher = destination.cluster.watcher.clone();
    let mut loader = destination.loader(table);
    let mut person = Person::default();
    for (done, number) in numbers_in_key_order(people).enumerate() {
        watcher.tick("Making people", done as u64, people)?;
        person.invent(number);
        loader.start_row(number.to_string().as_bytes())?;
        for &column in &stored_order {
            let ((family, qualifier), value) = (COLUMNS[column], &person.values[column]);
            if !value.is_empty() {
                loader.add(
                    families[family],
                    &CellRef::put(qualifier.as_bytes(), timestamp, value.as_bytes()),
                );
            }
        }
        for (make, year) in &person.cars {
            loader.add(
                families[2],
                &CellRef::put(make.as_bytes(), timestamp, year.to_string().as_bytes()),
            );
        }
    }
    let header = |&(family, qualifier): &(usize, &str)| Header {
        family: FAMILIES[family].to_string(),
        qualifier: qualifier.to_string(),
        names_family: true,
        example_row: None,
    };
    Ok(Loaded {
        table: loader.finish()?,
        rows: people,
        headers: COLUMNS.iter().map(header).collect(),
        notes: Vec::new(),
    })
}

/// 1, 10, 100, 11, …: row keys are text, and sort as text.
fn numbers_in_key_order(last: u64) -> impl Iterator<Item = u64> {
    let next = move |&number: &u64| {
        if number * 10 <= last {
            return Some(number * 10);
        }
        let mut number = number;
        while number % 10 == 9 || number >= last {
            number = Some(number / 10).filter(|&shorter| shorter > 0)?;
        }
        Some(number + 1)
    };
    std::iter::successors((last > 0).then_some(1), next)
}

#[derive(Default)]
struct Person {
    /// One for each of `COLUMNS`, empty where the person has none.
    values: [String; COLUMNS.len()],
    /// Sorted by make.
    cars: Vec<(&'static str, u32)>,
}

impl Person {
    fn invent(&mut self, number: u64) {
        let random = &mut Rng::with_seed(xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes()));
        self.values.iter_mut().for_each(String::clear);
        let [name, address, email, phone, gender, birth_date, occupation] = &mut self.values;

        let is_man = random.u32(..100) < 49;
        let first = pick(random, if is_man { lists::MEN } else { lists::WOMEN });
        let last = pick(random, lists::SURNAMES);
        let (street, kind) = (pick(random, lists::STREETS), pick(random, lists::STREET_KINDS));
        let town = random.u32(..lists::TOWNS.len() as u32);
        // Ages thin out after 60.
        let age = if random.u32(..100) < 72 {
            random.u32(18..60)
        } else {
            random.u32(60..95).min(random.u32(60..95))
        };
        let born = CENSUS_YEAR - age;
        let month = random.i8(1..=12);
        let day = random.i8(1..=jiff::civil::date(born as i16, month, 1).days_in_month());

        let _ = write!(name, "{first} {last}");
        let (house, postcode) = (random.u32(1..400), 41_000 + 170 * town + random.u32(..40));
        let _ =
            write!(address, "{house} {street} {kind}, {} {postcode}", lists::TOWNS[town as usize]);
        if age < 75 || random.bool() {
            let _ = write!(email, "{first}.{last}{}@example.org", random.u32(1..1000));
            email.make_ascii_lowercase();
        }
        let _ = write!(phone, "({}) 555-01{:02}", 201 + 7 * town, random.u32(..100));
        *gender += if is_man { "M" } else { "F" };
        let _ = write!(birth_date, "{born}-{month:02}-{day:02}");
        *occupation += match age {
            ..23 if random.bool() => "student",
            67.. => "retired",
            _ => pick(random, lists::OCCUPATIONS),
        };
        self.buy_cars(born, random);
    }

    fn buy_cars(&mut self, born: u32, random: &mut Rng) {
        self.cars.clear();
        let most = 1 + (CENSUS_YEAR - born - 18).min(30) / 10;
        for _ in 0..random.u32(..=most) {
            // Multiplying two draws favours the makes at the top of the list.
            let count = lists::MAKES.len() as u32;
            let (make, first_year, last_year) =
                lists::MAKES[(random.u32(..count) * random.u32(1..=count) / count) as usize];
            let years = first_year.max(born + 12)..=last_year.min(CENSUS_YEAR);
            if !years.is_empty() {
                self.cars.push((make, random.u32(years)));
            }
        }
        self.cars.sort_unstable();
        self.cars.dedup_by_key(|(make, _)| *make);
    }
}

/// Draws a `u32`, because a `usize` would differ between the browser and the terminal.
fn pick(random: &mut Rng, list: &[&'static str]) -> &'static str {
    list[random.u32(..list.len() as u32) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_comes_once_in_text_order() {
        for last in [0, 1, 9, 10, 19, 100, 1234] {
            let mut expected: Vec<u64> = (1..=last).collect();
            expected.sort_by_key(u64::to_string);
            assert_eq!(numbers_in_key_order(last).collect::<Vec<_>>(), expected);
        }
    }
}
