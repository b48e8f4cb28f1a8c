//! Gives findings their words, from `templates/messages/`. They are escaped later, by the format that shows them.

use super::filters;
use crate::disguise::Disguise;
use crate::finding::*;
use crate::limits::{self, Limit};
use crate::model::Percent;
use crate::progress::Task;
use crate::result::{Fact, Hint, Lack, Relation};
use askama::Template;
use std::fmt;

macro_rules! worded {
    ($finding:ty, $template:item) => {
        const _: () = {
            #[derive(Template)]
            $template

            impl fmt::Display for $finding {
                fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                    formatter.write_str(Words(self).render().map_err(|_| fmt::Error)?.trim())
                }
            }
        };
    };
}

worded!(
    Posted,
    #[template(path = "messages/posted.txt", escape = "none")]
    struct Words<'a>(&'a Posted);
);
worded!(
    PostFault,
    #[template(path = "messages/post-fault.txt", escape = "none")]
    struct Words<'a>(&'a PostFault);
);
worded!(
    BaselineStep,
    #[template(path = "messages/baseline.txt", escape = "none")]
    struct Words<'a>(&'a BaselineStep);
);
worded!(
    Reason,
    #[template(path = "messages/reason.txt", escape = "none")]
    struct Words<'a>(&'a Reason);
);
worded!(
    Warning,
    #[template(path = "messages/warning.txt", escape = "none")]
    struct Words<'a>(&'a Warning);
);
worded!(
    Why,
    #[template(path = "messages/why.txt", escape = "none")]
    struct Words<'a>(&'a Why);
);
worded!(
    Subject,
    #[template(path = "messages/subject.txt", escape = "none")]
    struct Words<'a>(&'a Subject);
);
worded!(
    Misuse,
    #[template(path = "messages/misuse.txt", escape = "none")]
    struct Words<'a>(&'a Misuse);
);
worded!(
    Breach,
    #[template(path = "messages/breach.txt", escape = "none")]
    struct Words<'a>(&'a Breach);
);
worded!(
    PluginFault,
    #[template(path = "messages/plugin-fault.txt", escape = "none")]
    struct Words<'a>(&'a PluginFault);
);
worded!(
    Hint,
    #[template(path = "messages/hint.txt", escape = "none")]
    struct Words<'a>(&'a Hint);
);
worded!(
    JobName,
    #[template(path = "messages/job.txt", escape = "none")]
    struct Words<'a>(&'a JobName);
);
worded!(
    RunFault,
    #[template(path = "messages/run-fault.txt", escape = "none")]
    struct Words<'a>(&'a RunFault);
);
worded!(
    Progress,
    #[template(path = "messages/progress.txt", escape = "none")]
    struct Words<'a>(&'a Progress);
);
worded!(
    Limit,
    #[template(path = "messages/limit.txt", escape = "none")]
    struct Words<'a>(&'a Limit);
);
worded!(
    Disguise,
    #[template(path = "messages/disguise.txt", escape = "none")]
    struct Words<'a>(&'a Disguise);
);
worded!(
    Task,
    #[template(path = "messages/task.txt", escape = "none")]
    struct Words<'a>(&'a Task);
);
