/** Redacts secrets in API responses. */
@NullMarked
package io.castlift.web.redaction;

import org.jspecify.annotations.NullMarked;
