"""What an installed TVM says about its device intrinsics, in the form of our tables."""
