/** The secrets of a show's feed URLs, and their redaction on output. */
@NullMarked
package io.castlift.catalog.secrets;

import org.jspecify.annotations.NullMarked;
