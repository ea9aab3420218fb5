/** The download queue and its workers. */
@NullMarked
package io.castlift.media.download;

import org.jspecify.annotations.NullMarked;
