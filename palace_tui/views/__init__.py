"""The views, each a subclass of `base.View`, and the parts that several of them show."""
