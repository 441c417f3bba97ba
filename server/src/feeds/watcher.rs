//! Hears of changes in the folders that are followed. It only makes a look come sooner, and tells of files that are still
//! open, so a file system that reports nothing is still followed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

#[derive(Default)]
pub(crate) struct Watcher {
    /// It starts with the first folder.
    system: Mutex<Option<RecommendedWatcher>>,
    news: Arc<Mutex<News>>,
}

#[derive(Default)]
struct News {
    /// Each folder that is watched, with when something in it last changed.
    folders: HashMap<(PathBuf, bool), Instant>,
    /// Written to, and not yet closed. Only Linux tells.
    open: HashSet<PathBuf>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl News {
    fn hear(&mut self, event: Event) {
        if event.need_rescan() {
            self.open.clear();
        }
        match event.kind {
            EventKind::Modify(ModifyKind::Data(_)) if cfg!(target_os = "linux") => {
                self.open.extend(event.paths.clone())
            }
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Remove(_)
            | EventKind::Modify(ModifyKind::Name(_)) => {
                self.open.retain(|path| !event.paths.contains(path));
            }
            EventKind::Access(_) => return,
            _ => {}
        }
        // A folder that is removed is no longer watched, even if it is made again.
        self.folders.retain(|(folder, _), _| !(event.kind.is_remove() && event.paths.contains(folder)));
        for ((folder, _), changed_at) in &mut self.folders {
            if event.paths.iter().any(|path| path.starts_with(folder)) {
                *changed_at = Instant::now();
            }
        }
    }
}

impl Watcher {
    /// When a place's folder last changed. It is watched from now on, if it can be.
    pub fn changed_at(&self, place: &str) -> Option<Instant> {
        let root = super::root(place);
        if let Some(changed_at) = locked(&self.news).folders.get(&root) {
            return Some(*changed_at);
        }
        let (mut system, news) = (locked(&self.system), self.news.clone());
        if system.is_none() {
            *system = notify::recommended_watcher(move |event: notify::Result<Event>| {
                event.into_iter().for_each(|it| locked(&news).hear(it))
            })
            .ok();
        }
        system
            .as_mut()?
            .watch(&root.0, if root.1 { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })
            .ok()?;
        Some(*locked(&self.news).folders.entry(root).or_insert_with(Instant::now))
    }

    pub fn is_open(&self, file: &Path) -> bool {
        locked(&self.news).open.contains(file)
    }
}
