//! The money that a table is about, and what is left of it.

use chalkline_spec::meaning::Hint;
use chalkline_spec::wording::{capitalised, plural, singular};
use chalkline_spec::{
    Aggregate, Calculation, Column, DataType, Dataset, Measure, NumberFormat, Operator, Role, RowValue,
};

use super::amounts::has_word;
use super::preparing::AS_NUMBER;
use crate::builtin::english::vocabulary::Trait;
use crate::builtin::english::words::name_words;
use crate::builtin::schema::names::{called, in_words, is_deal, worded};
use crate::builtin::schema::{columns, formulas, measures, prominence};

pub struct Money<'a> {
    pub whole: Measure,
    /// None where it is a price times a quantity.
    pub column: Option<&'a Column>,
    /// Where its own name does not say which way it goes, and the table's parties do.
    pub flow: Option<Flow>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Bought,
    Sold,
}

impl<'a> Money<'a> {
    pub fn of(dataset: &'a Dataset) -> Option<Self> {
        let is_total = |column: &&Column| {
            column.role == Role::Measure
                && (column.adds_up() || column.meaning.nature().is_some_and(|nature| nature.time().is_some()))
        };
        let is_takings = |column: &&Column| {
            let is_paid_in = column.data_type == DataType::Float && has_word(column, &["receipts", "proceeds"]);
            (has_word(column, &["revenue", "sales", "turnover", "gmv"]) && columns::is_money(column) || is_paid_in)
                && !columns::is(&column.name, Trait::Goal)
                && !has_word(column, &["volume", "tax", "count", "units", "cost"])
        };
        let own = columns::own(dataset).iter().filter(is_total);
        let size = |column: &Column| column.profile.sum.unwrap_or_default().abs() as i64;
        let takings =
            own.filter(is_takings).max_by_key(|it| (has_word(it, &["net"]), has_word(it, &["total"]), size(it)));
        let main = prominence::main_amount(dataset).filter(is_total);
        let is_stated = |total: &Column| {
            has_word(total, &["total", "amount", "amt", "value"]) && !columns::is(&total.name, Trait::Goal)
        };
        if let Some(revenue) =
            formulas::revenue(dataset, true).filter(|_| takings.is_none() && !main.is_some_and(is_stated))
        {
            return Some(Self::going(flow(dataset).filter(|flow| *flow == Flow::Bought), revenue, None));
        }
        if let Some(pay) =
            paid_out(dataset).filter(|pay| takings.is_none() && main.is_none_or(|it| it.profile.sum < pay.profile.sum))
        {
            return Some(Self::going(None, worded(measures::literal(dataset, Aggregate::Sum, pay)), Some(pay)));
        }
        let is_larger = |it: &Column| takings.is_none() && main.is_none_or(|main| main.profile.sum < it.profile.sum);
        if let Some(price) = sale_price(dataset).filter(|it| is_larger(it)) {
            return Some(Self::going(Some(Flow::Sold), measures::literal(dataset, Aggregate::Sum, price), Some(price)));
        }
        if let Some(priced) =
            Priced::of(dataset).filter(|it| !it.is_by_time && takings.is_none() && !main.is_some_and(is_stated))
        {
            return Some(Self::going(None, priced.worth(), None));
        }
        // Beside the price of a house, its monthly fee is not what the table is about.
        let is_dwarfed = |amount: &Column| {
            let prices = columns::own(dataset)
                .iter()
                .filter(|it| it.hint(&dataset.name) == Hint::Price && has_word(it, &["price"]));
            prices.filter_map(|it| it.profile.sum).any(|sum| Some(sum / 200.0) > amount.profile.sum)
        };
        let column = takings.or(main.filter(|it| !is_dwarfed(it))).filter(|it| !it.name.ends_with(AS_NUMBER))?;
        let is_bare = is_only(column, &["line", "item", "total", "value", "amount", "order", "net"]);
        let is_of_a_line = has_word(column, &["line", "item"]);
        let flow = flow(dataset).filter(|flow| is_bare && (*flow == Flow::Bought || is_of_a_line));
        Some(Self::going(flow, worded(prominence::measure(dataset, column)), Some(column)))
    }

    fn going(flow: Option<Flow>, whole: Measure, column: Option<&'a Column>) -> Self {
        let whole = match flow {
            Some(Flow::Bought) => called("spend", whole),
            Some(Flow::Sold) => called("sales", whole),
            None => whole,
        };
        Self { whole, column, flow }
    }

    pub fn comes_in(&self) -> bool {
        columns::is(&self.whole.name, Trait::Incoming)
    }

    pub fn goes_out(&self) -> bool {
        columns::is(&self.whole.name, Trait::Outgoing)
    }

    /// Profit and its margin, from a column of profit or from one that holds the whole cost.
    pub fn profit(&self, dataset: &Dataset) -> Option<[Measure; 2]> {
        let revenue = &self.whole;
        let totals = || columns::own(dataset).iter().filter(|column| column.adds_up() && column.role == Role::Measure);
        let is_whole_cost = |column: &&Column| {
            let names = ["cost", "costs", "cogs", "expenses"];
            let idle = ["total", "of", "goods", "sold", "line", "amount", "value", "usd", "eur", "gbp"];
            has_word(column, &names) && is_only(column, &[&names[..], &idle].concat()) && column.profile.nulls == 0
        };
        let profit = match totals().find(|column| has_word(column, &["profit"])) {
            Some(stored) => worded(measures::usual(dataset, stored)),
            None => {
                let cost = totals().find(is_whole_cost).filter(|_| self.comes_in())?.total();
                Measure::new(
                    "Profit",
                    revenue.calculation.clone().combined(Operator::Subtract, cost),
                    revenue.format.clone(),
                )
            }
        };
        let margin = Measure::new("Profit margin", measures::ratio(dataset, &profit, revenue), NumberFormat::Percent);
        (profit.calculation != revenue.calculation && revenue.calculation.is_additive()).then_some([profit, margin])
    }
}

fn is_only(column: &Column, words: &[&str]) -> bool {
    name_words(&in_words(&column.name)).iter().all(|word| words.contains(&&**word))
}

/// Rows that name who sold, and not who bought, are what was bought. The lines of other orders are what was sold.
fn flow(dataset: &Dataset) -> Option<Flow> {
    let is_near = |it: &&Column| !it.data_type.is_date() && columns::hops(dataset, it) < 2;
    let has_buyer = dataset.columns.iter().filter(is_near).any(|it| columns::is(&in_words(&it.name), Trait::Buyer));
    let names_seller = |it: &Column| columns::is(&it.name, Trait::Seller);
    let is_purchase_order = |it: &Column| it.role == Role::Identifier && has_word(it, &["po", "purchase"]);
    let is_order = |it: &Column| is_deal(it) && columns::is(&it.name, Trait::Dealings);
    match () {
        () if has_buyer => Some(Flow::Sold),
        () if columns::own(dataset).iter().any(names_seller) => Some(Flow::Bought),
        () if columns::own(dataset).iter().any(is_purchase_order) && dataset.columns.iter().any(names_seller) => {
            Some(Flow::Bought)
        }
        () => (!dataset.columns.iter().any(names_seller) && columns::own(dataset).iter().any(is_order))
            .then_some(Flow::Sold),
    }
}

/// Whether some people have several rows each.
pub fn repeats_people(dataset: &Dataset) -> bool {
    columns::own(dataset).iter().any(|it| {
        let name = in_words(&it.name);
        let is_theirs = it.role == Role::Identifier || columns::is(&name, Trait::Label);
        is_theirs && columns::is(&name, Trait::People) && (13..dataset.rows * 9 / 10).contains(&it.profile.distinct)
    })
}

/// Pay is a rate in a list of people. Where each has a row for every shift or year, it is what they were paid.
fn paid_out(dataset: &Dataset) -> Option<&Column> {
    let is_pay = |it: &&Column| {
        it.role == Role::Measure
            && has_word(it, &["pay", "wages"])
            && !has_word(it, &["rate", "hourly", "annual", "monthly", "per", "ytd"])
            && it.meaning.nature().is_none_or(|nature| nature.time().is_none())
            // One that is the same on each of a person's rows is their rate after all.
            && it.profile.distinct * 2 > dataset.rows
    };
    let pay = columns::own(dataset).iter().filter(is_pay);
    pay.max_by(|a, b| a.profile.sum.unwrap_or_default().total_cmp(&b.profile.sum.unwrap_or_default()))
        .filter(|_| repeats_people(dataset))
}

/// Where each row is the sale of one thing, its price is the money.
fn sale_price(dataset: &Dataset) -> Option<&Column> {
    let own = || columns::own(dataset).iter().filter(|it| it.role == Role::Measure);
    let is_it = |it: &&Column| {
        has_word(it, &["price"]) && has_word(it, &["sale", "sold", "selling"]) && !has_word(it, &["per", "unit"])
    };
    let is_of_one = !own().any(|it| columns::is(&it.name, Trait::Units) || columns::is(&it.name, Trait::Held));
    // Where many are unsold, no one date suits both the sales and the rest.
    own().find(is_it).filter(|it| is_of_one && it.profile.nulls * 20 < dataset.rows && !dataset.is_summed_up(None))
}

/// A price for each tonne or each night, with the columns that say how many of those a row has.
pub struct Priced<'a> {
    price: &'a Column,
    amounts: Vec<&'a Column>,
    unit: String,
    pub is_by_time: bool,
}

impl<'a> Priced<'a> {
    pub fn of(dataset: &'a Dataset) -> Option<Self> {
        let own = || columns::own(dataset).iter().filter(|it| columns::is_quantity(it) && it.profile.nulls == 0);
        own().find_map(|price| {
            let words = name_words(&in_words(&price.name));
            let (unit, is_by_time) = match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                [.., "price", "per", unit] => ((*unit).to_owned(), false),
                [.., "daily" | "nightly", "rate"] => ("night".to_owned(), true),
                _ => return None,
            };
            let counts = |it: &&Column| {
                *it != price && name_words(&it.name).iter().any(|word| singular(word) == singular(&unit))
            };
            let mut amounts: Vec<&Column> = own().filter(counts).collect();
            // Weekday and weekend nights are parts of a stay. Gross and net tonnes are not parts of anything.
            if !is_by_time && amounts.len() > 1 {
                amounts.retain(|it| has_word(it, &["net"]));
            }
            (1..=2).contains(&amounts.len()).then_some(Self { price, amounts, unit, is_by_time })
        })
    }

    fn each(&self) -> RowValue {
        let cells = self.amounts.iter().map(|it| RowValue::Column(it.name.clone()));
        cells.reduce(|all, one| formulas::formula(all, Operator::Add, one)).unwrap_or(RowValue::Number(0.0))
    }

    pub fn units(&self) -> Measure {
        Measure::new(capitalised(&plural(&self.unit)), total(self.each()), NumberFormat::Plain)
    }

    pub fn worth(&self) -> Measure {
        let each = formulas::formula(RowValue::Column(self.price.name.clone()), Operator::Multiply, self.each());
        Measure::new(if self.is_by_time { "Revenue" } else { "Value" }, total(each), formulas::money(&[self.price]))
    }
}

fn total(of: RowValue) -> Calculation {
    Calculation::Aggregate { function: Aggregate::Sum, of, only: Vec::new() }
}
