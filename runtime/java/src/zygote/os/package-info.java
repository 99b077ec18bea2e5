/**
 * Linux for Java: processes, descriptors, logs, properties and board I/O.
 *
 * <p>Throughout the package, a failed system call throws {@link zygote.os.ErrnoException}, and so does the use of a
 * closed handle. A null argument throws {@link NullPointerException}. Handles may be shared by threads. A wait does not
 * answer {@link Thread#interrupt}; closing its handle ends it.
 */
package zygote.os;
