/** The cut-over check: requests both feeds and their files, and stores the verdict. */
@NullMarked
package io.castlift.cutover;

import org.jspecify.annotations.NullMarked;
