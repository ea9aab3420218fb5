/** Translates any exception to a code and a message, for the API, the web UI, commands and stored checks. */
@NullMarked
package io.castlift.problem;

import org.jspecify.annotations.NullMarked;
