/* Each of the libraries that cuDNN loads for itself. They only have to be there, and but for a
 * damaged one they pass a search for a symbol on to the stand-in, which they are linked to. */
int stand_in_cudnn_part;
