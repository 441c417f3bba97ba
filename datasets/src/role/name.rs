//! What the words in a column's name suggest.

use chalkline_spec::wording;

/// Last words that make a key of any column.
const KEYS: &str = "id ids uuid guid key sku isbn ean upc gtin ssn iban vin barcode pk";
/// Last words that make a key of whole numbers, and of text that seldom repeats.
pub const CODES: &str = "code cd no nr num number ref reference serial fips";
/// In the singular, they say which one and not how many.
const THINGS: &str = "store shop branch outlet site warehouse plant depot dept department division region district \
    territory zone county ward tract customer client account acct vendor supplier employee manager agent rep owner user \
    member patient student product item article material part order invoice ticket receipt transaction contract policy \
    project batch lot route flight station room team company manufacturer advisor teacher doctor physician driver parent gl ledger naics sic kunde konto filiale artikel";
const CONTACTS: &str = "zip zipcode postcode postalcode postal plz phone telephone tel mobile fax email";
pub const ROW_COUNTERS: &str = "index idx row rownum rowid unnamed line seq sequence";
pub const YEARS: &str = "year yr fy yyyy jahr año ano année annee anno jaar vintage";
pub const YEAR_EVENTS: &str = "years founded built opened established born released season since date period";
pub const CALENDAR_PARTS: &str = "month quarter qtr week weekday day hour dow";
pub const PLACES: &str = "lat latitude lon lng longitude";
pub const LEVELS: &str =
    "level rating grade class tier rank ranking stars type status category group flag stage floor priority";
const QUANTITIES: &str = "quantity qty amount amt count cnt total sum units sales sold revenue price cost costs profit \
    spend income salary pay fee fees budget value volume weight orders items visits clicks views hours minutes seconds \
    days weeks months years times duration age points goals wins losses votes seats stock population distance size";

/// A name's words in lower case.
pub struct Name(pub Vec<String>);

impl Name {
    pub fn of(name: &str) -> Self {
        let spelt = name.replace('#', " number ").replace("N°", " no ").replace("Nº", " no ");
        Self(wording::name_parts(&spelt).iter().map(|word| word.to_lowercase()).collect())
    }

    /// "Store", "cost centre" and "approved by" point at a thing. "Sales per store" and "store sales" measure one.
    pub fn is_reference(&self) -> bool {
        let is_compound = matches!(&self.0[..], [first, _] if is_listed(first, "cost profit sales"))
            && self.ends_with("center centre rep person order territory office");
        let is_link = self.0.len() > 1 && (self.ends_with("by to via fk") || self.starts_with("fk cod code"));
        is_compound || is_link || (self.ends_with(THINGS) && !self.is_quantity())
    }

    pub fn has(&self, list: &str) -> bool {
        self.0.iter().any(|word| is_listed(word, list))
    }

    /// Numbers that tell repeated headers apart are passed over.
    pub fn ends_with(&self, list: &str) -> bool {
        self.0.iter().rfind(|word| word.parse::<u32>().is_err()).is_some_and(|word| is_listed(word, list))
    }

    pub fn starts_with(&self, list: &str) -> bool {
        self.0.first().is_some_and(|word| is_listed(word, list))
    }

    /// "Number of rooms", "num_staff" and "calls per day" count something.
    pub fn is_quantity(&self) -> bool {
        self.has(QUANTITIES) || self.has("per") || (self.0.len() > 1 && self.starts_with("number num no n nb"))
    }

    /// A plural counts something, unless it is of keys.
    pub fn is_plural(&self) -> bool {
        let singular = self.0.last().and_then(|word| word.strip_suffix('s')).filter(|stem| stem.len() > 2);
        singular.is_some_and(|stem| {
            !stem.ends_with(['s', 'u', 'i']) && [KEYS, CODES, CONTACTS].iter().all(|list| !is_listed(stem, list))
        })
    }

    pub fn is_key(&self) -> bool {
        self.ends_with(KEYS) || self.starts_with("id")
    }

    pub fn is_contact(&self) -> bool {
        self.ends_with(CONTACTS) || (self.has(CONTACTS) && self.ends_with(CODES))
    }
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
