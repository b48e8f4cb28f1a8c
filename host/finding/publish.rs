/// What `publish` did.
pub enum Posted {
    Created { url: String },
    AsAnother { url: String, author: String },
    Edited { url: String },
    Unchanged { url: String },
    Closed { url: String },
    Nothing,
}

/// Why `publish` could not post.
pub enum PostFault {
    NoToken {
        variable: &'static str,
    },
    /// The forge's answer, in its own words.
    Refused {
        request: String,
        status: u16,
        words: String,
    },
    /// The token may read, and not write.
    ReadOnly {
        request: String,
        words: String,
    },
    Limited {
        request: String,
        seconds: u64,
    },
    /// There was no answer, or that of a broken server. The forge may have acted all the same.
    Unsure {
        request: String,
        cause: String,
    },
    Redirected {
        request: String,
        origin: String,
    },
    Garbled {
        request: String,
    },
}

/// Why the place to post to is not known.
pub enum AddressFault {
    Lacks(&'static str),
    BadUrl,
    BadRepository(String),
    BadToken,
}
