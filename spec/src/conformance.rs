//! Keeps widgets in step with the model, so that what is defined once holds everywhere.

use crate::visiting::Visit;
use crate::{ApplyError, Dashboard, Definition, DefinitionKey, Measure, NamedMeasure, Query, formula};

impl Dashboard {
    pub(crate) fn define(&mut self, mut definition: Definition) -> Result<(), ApplyError> {
        let earlier = self.model.get(&definition.key());
        let name = match &mut definition {
            Definition::Derived(derived) => Some(&derived.name),
            Definition::Column(column) => Some(&column.name),
            Definition::Measure(measure) => Some(&measure.name),
            Definition::Correction(correction) => {
                if let Some(Definition::Correction(earlier)) = earlier {
                    for name in earlier.earlier_names.iter().chain(&earlier.name) {
                        if !correction.earlier_names.contains(name) && correction.name.as_ref() != Some(name) {
                            correction.earlier_names.push(name.clone());
                        }
                    }
                }
                correction.name.as_ref()
            }
            Definition::Rows { grain, .. } => grain.noun.as_ref(),
            Definition::Relationship { .. } | Definition::Calendar(_) => None,
        };
        if name.is_some_and(|name| name.trim().is_empty()) {
            return Err(ApplyError::EmptyName);
        }
        if let (Some(Definition::Measure(old)), Definition::Measure(_)) = (earlier, &definition)
            && formula::measure(old, &self.model, None).is_ok_and(|old| old.transform.is_some())
        {
            // Its window came with the old formula, and the new one may have none.
            let queries = self.widgets.iter_mut().map(|it| &mut it.query).filter(|it| it.dataset == old.dataset);
            let follows =
                |it: &&mut Measure| it.named.as_ref().is_some_and(|it| it.to_lowercase() == old.name.to_lowercase());
            queries.flat_map(Query::every_measure_mut).filter(follows).for_each(|measure| measure.transform = None);
        }
        self.model.define(definition);
        Ok(())
    }

    pub(crate) fn undefine(&mut self, key: &DefinitionKey) -> Result<(), ApplyError> {
        let gone = self.model.get(key).ok_or_else(|| ApplyError::NoDefinition(key.clone()))?.clone();
        self.model.0.retain(|definition| definition.key() != *key);
        if let Definition::Measure(measure) = &gone {
            let is_it = |name: &String| name.to_lowercase() == measure.name.to_lowercase();
            // A column of the same name may be the one that is meant.
            let needs_it = |other: &&NamedMeasure| {
                formula::names(&other.formula).iter().any(is_it) && formula::measure(other, &self.model, None).is_err()
            };
            if let Some(user) = self.model.measures().find(needs_it) {
                return Err(ApplyError::Needed { user: user.name.clone(), needed: gone.noun() });
            }
        }
        let Definition::Derived(derived) = &gone else { return Ok(()) };
        let widgets =
            self.widgets.iter().filter(|widget| widget.query.dataset == derived.id).map(|widget| &widget.title);
        let filters = self.filters.iter().filter(|filter| filter.dataset == derived.id).map(|filter| &filter.column);
        let reshapings =
            self.model.derived().filter(|other| other.inputs().contains(&&derived.id)).map(|other| &other.name);
        if let Some(user) = widgets.chain(filters).chain(reshapings).next() {
            return Err(ApplyError::Needed { user: user.clone(), needed: gone.noun() });
        }
        self.model.0.retain(|definition| {
            let leads_there =
                matches!(definition, Definition::Relationship { relationship, .. } if relationship.to == derived.id);
            definition.dataset() != Some(&derived.id) && !leads_there
        });
        Ok(())
    }

    /// Gives every widget the model's calendar, and the current formula of each named measure that it uses.
    pub fn conform(&mut self) -> Result<(), ApplyError> {
        if self.widgets.len() > crate::MAX_WIDGETS {
            return Err(ApplyError::TooManyWidgets);
        }
        let Self { model, widgets, .. } = self;
        let compile = |named: &NamedMeasure| {
            formula::measure(named, model, None)
                .map_err(|cause| ApplyError::Formula { name: named.name.clone(), cause })
        };
        model.measures().try_for_each(|named| compile(named).map(drop))?;
        for widget in widgets {
            let dataset = widget.query.dataset.clone();
            for measure in widget.query.every_measure_mut() {
                let Some(name) = &measure.named else { continue };
                let missing =
                    || ApplyError::Needed { user: widget.title.clone(), needed: format!("the measure “{name}”") };
                let defined = compile(model.measure(&dataset, name).ok_or_else(missing)?)?;
                measure.calculation = defined.calculation;
                measure.transform = defined.transform.or(measure.transform);
                if defined.transform.is_some() || measure.transform.is_none_or(|transform| transform.keeps_units()) {
                    measure.format = defined.format;
                }
            }
            widget.query.visit(&mut |visit| {
                if let Visit::Calendar(calendar) = visit {
                    *calendar = model.calendar();
                }
            });
        }
        Ok(())
    }
}
