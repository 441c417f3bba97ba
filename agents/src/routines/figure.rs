//! Finds the headline figure that an alert's words name, or adds one to the plan, where it is reviewed like any other.

use chalkline_spec::{Dashboard, Plan, Step, Widget};

use super::terms::{grain_named, is_in};
use crate::builtin::name_words;
use crate::drafts::joined;
use crate::{Brief, Draft, Ids, Master, PortError, Situation, preview};

/// A title with one of these more is still of the same thing.
const IDLE: &str = "the our my total overall number count of rate share percent percentag ratio";

impl Master<'_> {
    /// `is_percentage` is whether the figure must be one, or must not. The inner error is the remedy.
    pub(super) async fn figure(
        &self,
        words: &str,
        is_percentage: Option<bool>,
        plan: &mut Plan,
        situation: &Situation,
    ) -> Result<Result<Widget, String>, PortError> {
        let shown = preview(plan, &situation.dashboard, self.inspector.sources()).dashboard;
        let fits =
            |widget: &&Widget| widget.is_headline() && is_percentage.is_none_or(|is| is == widget.is_percentage());
        let selected =
            situation.selected.as_ref().or(situation.focus.as_ref()).filter(|_| is_in("it this that", words));
        let is_meant = |widget: &&Widget| Some(&widget.id) == selected || is_titled(widget, words);
        let named = shown.widgets.iter().filter(fits).filter(is_meant);
        if let Some(widget) = named.min_by_key(|widget| widget.title.len()) {
            return Ok(Ok(widget.clone()));
        }
        if let Some(word) =
            words.split(' ').find(|word| is_in("any each every some one single a an anyone anything", word))
        {
            return Ok(Err(format!(
                "An alert watches one figure, and “{word}” asks for one for each of many. Name the highest or the lowest, or a count."
            )));
        }
        // "Monthly sales" is one month's.
        let cycle =
            words.split_once(' ').and_then(|(cycle, rest)| Some((grain_named(cycle.strip_suffix("ly")?)?, rest)));
        let words = &cycle.map_or(words.to_owned(), |(grain, rest)| format!("{rest} last {}", grain.noun()));
        let mut unfit = shown.widgets.iter().find(|widget| widget.is_headline() && is_titled(widget, words)).cloned();
        let rates = [format!("{words} rate"), format!("percentage of {words}")]
            .into_iter()
            .filter(|_| is_percentage == Some(true));
        let blank = Dashboard { model: shown.model.clone(), ..Dashboard::default() };
        for wording in [words.to_owned()].into_iter().chain(rates) {
            let alone = self.draft_on(&blank, &wording, situation).await?;
            let ([wanted], []) = (&alone.dashboard.widgets[..], &alone.unmet[..]) else { continue };
            if !fits(&wanted) {
                unfit = unfit.or(wanted.is_headline().then(|| wanted.clone()));
                continue;
            } else if let Some(same) = shown.widgets.iter().filter(fits).find(|widget| widget.query == wanted.query) {
                return Ok(Ok(same.clone()));
            }
            let draft = self.draft_on(&shown, &wording, situation).await?;
            let added =
                draft.dashboard.widgets.iter().find(|widget| shown.widget(&widget.id).is_none()).filter(fits).cloned();
            if let Some(added) = added {
                self.add_to(plan, draft, situation).await?;
                return Ok(Ok(added));
            }
        }
        Ok(Err(match unfit {
            Some(figure) if figure.is_percentage() => {
                format!("“{}” is a percentage. Write the number with %.", figure.title)
            }
            Some(figure) => format!(
                "“{}” is not shown as a percentage. Give the number as it is shown, or name a rate.",
                figure.title
            ),
            None => format!(
                "“{words}” was not found as one figure. Add it as a headline figure, then name it by its title."
            ),
        }))
    }

    async fn draft_on(&self, dashboard: &Dashboard, text: &str, situation: &Situation) -> Result<Draft, PortError> {
        let (today, answers, ids) =
            (situation.today, &situation.answers, Ids::after(&[dashboard, &situation.dashboard]));
        let brief = Brief { text, dashboard, revising: None, focus: None, today, ids, answers, scope: &[] };
        let quiet = Master { planner: self.planner, inspector: &self.inspector.quiet() };
        Ok(quiet.follow(brief, &situation.bindings, &mut Vec::new()).await?.0)
    }

    async fn add_to(&self, plan: &mut Plan, mut draft: Draft, situation: &Situation) -> Result<(), PortError> {
        let reason = |leaf: &&Step| Some((leaf.widgets().pop()?, leaf.reason.clone()));
        draft.reasons.extend(plan.leaves().iter().filter_map(reason));
        let guesses = crate::plans::guesses::after(&draft, &situation.dashboard, &plan.guesses);
        let next = self.compose(draft, &situation.dashboard, None).await?;
        let Plan { steps, sketch, depends_on, inputs, impact, writes, seconds, .. } = next;
        let assumptions = joined(plan.assumptions.clone(), next.assumptions);
        *plan = Plan {
            steps,
            sketch,
            depends_on,
            inputs,
            impact,
            writes,
            seconds,
            assumptions,
            guesses,
            offer: None,
            ..plan.clone()
        };
        Ok(())
    }
}

fn is_titled(widget: &Widget, words: &str) -> bool {
    let (title, said) = (name_words(&widget.title), name_words(words));
    let is_within =
        |some: &[String], all: &[String], idle: &str| some.iter().all(|word| all.contains(word) || is_in(idle, word));
    said.iter().any(|word| !is_in(IDLE, word))
        && is_within(&title, &said, IDLE)
        && is_within(&said, &title, "the our my total overall")
}
