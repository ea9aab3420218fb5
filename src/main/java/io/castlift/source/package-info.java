/** The importer contract for add-ons, and the fields of shows and episodes. */
@NullMarked
package io.castlift.source;

import org.jspecify.annotations.NullMarked;
