/** Error codes, and messages that consist of a key and arguments. */
@NullMarked
package io.castlift.error;

import org.jspecify.annotations.NullMarked;
