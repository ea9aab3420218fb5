/** A show's media files, their references and their archived versions. */
@NullMarked
package io.castlift.media;

import org.jspecify.annotations.NullMarked;
