/** Streams XML elements, and repairs malformed documents. */
@NullMarked
package io.castlift.source.xml;

import org.jspecify.annotations.NullMarked;
