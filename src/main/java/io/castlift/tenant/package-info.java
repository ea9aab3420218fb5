/** A platform's customers: show tokens, quotas and external ids. */
@NullMarked
package io.castlift.tenant;

import org.jspecify.annotations.NullMarked;
