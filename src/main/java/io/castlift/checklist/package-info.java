/** A show's checklist, computed from its imports, downloads, exports and checks. */
@NullMarked
package io.castlift.checklist;

import org.jspecify.annotations.NullMarked;
