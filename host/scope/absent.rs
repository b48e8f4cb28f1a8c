//! The reports that should be there and are not.

use super::Setting;
use crate::evidence::Input;
use crate::finding::Reason;
use crate::paths;

/// `needs_input` says that something in scope could have been mutated.
pub fn reports(setting: &Setting, needs_input: bool) -> Vec<Reason> {
    let (project, evidence) = (setting.project, setting.evidence);
    let is_explained =
        evidence.doubts.iter().any(|it| matches!(it, Reason::BadInput { .. } | Reason::PluginFailed { .. }));
    let mut absent = Vec::new();
    for (index, engine) in project.config.engine.iter().enumerate() {
        let Some(plugin) = project.wanted_plugins().find(|plugin| plugin.name() == engine.name) else { continue };
        if setting
            .production
            .iter()
            .any(|path| plugin.kinds.is_source(path) && paths::below(&engine.root, path).is_some())
        {
            let missing = evidence.absent.iter().filter(|(owner, _)| *owner == index).map(|(_, reason)| reason.clone());
            let is_its =
                |it: &Input| it.engine == engine.name && it.root.as_ref().is_none_or(|root| *root == engine.root);
            let before = absent.len();
            absent.extend(missing);
            if absent.len() == before && !is_explained && !evidence.inputs.iter().any(is_its) {
                absent.push(Reason::EngineWithoutInput {
                    engine: engine.name.clone(),
                    root: paths::shown(&engine.root).into(),
                });
            }
        }
    }
    if needs_input && evidence.inputs.is_empty() && absent.is_empty() && !is_explained {
        let engines = project.wanted_plugins().map(|plugin| plugin.name().into()).collect();
        let places = project.wanted_plugins().filter_map(|plugin| plugin.about.places.first().cloned());
        absent.push(Reason::NoInput { engines, places: places.collect() });
    }
    absent
}
